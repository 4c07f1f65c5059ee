/* What a static binary must do without: the host's locales and OpenSSL modules. */
#ifdef BRLINT_STATIC

#include <langinfo.h>
#include <openssl/crypto.h>

/* The host's config could name modules, which only a dynamic program can load. */
__attribute__((constructor)) static void skip_openssl_config(void)
{
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL);
}

/* With no UTF-8 locale libarchive drops every member name that is not ASCII. The linker's --wrap names these. */
char *__real_nl_langinfo(nl_item item);
char *__wrap_nl_langinfo(nl_item item);

char *__wrap_nl_langinfo(nl_item item)
{
    static char utf8[] = "UTF-8";
    return item == CODESET ? utf8 : __real_nl_langinfo(item);
}

#endif
