#include "formats/schema/tally.h"

#include "formats/schema/go_json.h"

enum { LONGEST_WORD = 3 * 64 + 32, MOST_DIGITS = 12 };

static const char bit_letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void tally_add_term(tally *t, condition when, int64_t bytes)
{
    FOR_EACH(term, t->terms) {
        if (term->when.writer_has == when.writer_has && term->when.br_has == when.br_has &&
            term->when.br_lacks == when.br_lacks) {
            term->bytes += bytes;
            return;
        }
    }
    *vec_push(&t->terms) = (tally_term){when, bytes};
}

static char *put_bits(char *at, char mark, dialect bits)
{
    if (bits && mark)
        *at++ = mark;
    for (; bits; bits &= bits - 1)
        *at++ = bit_letters[__builtin_ctzll(bits)];
    return at;
}

static char *put_digits(char *at, uint64_t number)
{
    char *end = at + 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        end++;
    for (char *digit = end; digit > at; number /= 10)
        *--digit = (char)('0' + number % 10);
    return end;
}

void tally_put_terms(const tally *t, char label, buf *out)
{
    FOR_EACH(term, t->terms) {
        if (!term->bytes)
            continue;
        char *at = buf_reserve(out, LONGEST_WORD);
        *at++ = label;
        at = put_bits(at, 0, term->when.br_has);
        at = put_bits(at, '!', term->when.br_lacks);
        at = put_bits(at, '@', term->when.writer_has);
        *at++ = '=';
        if (term->bytes < 0)
            *at++ = '-';
        at = put_digits(at, (uint64_t)llabs(term->bytes));
        *at++ = ' ';
        out->len = (size_t)(at - out->ptr);
    }
}

static dialect take_bits(const char **text)
{
    dialect bits = 0;
    for (int bit; (bit = base64_value(**text)) >= 0; ++*text)
        bits |= (dialect)1 << bit;
    return bits;
}

static bool take_mark(const char **text, char mark)
{
    bool present = **text == mark;
    *text += present;
    return present;
}

bool tally_take_term(const char **text, char *label, tally_term *out)
{
    const char *at = *text;
    if (!*at)
        return false;
    *label = *at++;
    out->when.br_has = take_bits(&at);
    out->when.br_lacks = take_mark(&at, '!') ? take_bits(&at) : 0;
    out->when.writer_has = take_mark(&at, '@') ? take_bits(&at) : 0;
    if (!take_mark(&at, '='))
        return false;

    int sign = take_mark(&at, '-') ? -1 : 1;
    out->bytes = 0;
    for (int i = 0; i < MOST_DIGITS && ascii_is_digit(*at); i++)
        out->bytes = out->bytes * 10 + (int64_t)sign * (*at++ - '0');
    *text = at;
    return take_mark(text, ' ');
}
