/* A static binary finds no locale on a bare host, and libarchive then drops every member name that is not ASCII. */
#ifdef BRLINT_STATIC

#include <langinfo.h>

/* The linker's --wrap option gives these their names. */
char *__real_nl_langinfo(nl_item item);
char *__wrap_nl_langinfo(nl_item item);

char *__wrap_nl_langinfo(nl_item item)
{
    static char utf8[] = "UTF-8";
    return item == CODESET ? utf8 : __real_nl_langinfo(item);
}

#endif
