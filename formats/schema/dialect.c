#include "formats/schema/dialect.h"

_Static_assert(DIALECT_BIT_COUNT <= 63, "a dialect is one word, whose last bit is taken");

dialect dialect_of(release r, unsigned options)
{
    dialect bits = options & (DIALECT_KEEP_TIFLASH | DIALECT_KEEP_PLACEMENT | DIALECT_OLD_COLLATIONS);

#define X(name) bits |= (dialect)release_has(r, name) << DIALECT_BIT_##name;
    DIALECT_BEHAVIOURS(X)
#undef X
    if (options & DIALECT_INTEGER_WIDTHS)
        bits &= ~DOES(SHOW_HIDES_INTEGER_WIDTHS);
    return bits;
}
