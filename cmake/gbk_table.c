/* Runs during the build, and writes the table of gbk.c from the C library's own converter. */
#include <iconv.h>
#include <stdint.h>
#include <stdio.h>

enum { FIRST_LEAD = 0x81, FIRST_TRAIL = 0x40, LAST_BYTE = 0xfe };

static unsigned code_point_of(iconv_t converter, unsigned lead, unsigned trail)
{
    char pair[] = {(char)lead, (char)trail}, *from = pair;
    unsigned char unit[2] = {0};
    char *into = (char *)unit;
    size_t left = sizeof(pair), room = sizeof(unit);
    return iconv(converter, &from, &left, &into, &room) == 0 ? (unsigned)unit[0] << 8 | unit[1] : 0;
}

int main(int argc, char **argv)
{
    FILE *out = argc == 2 ? fopen(argv[1], "w") : NULL;
    if (!out)
        return 1;
    iconv_t converter = iconv_open("UCS-2BE", "GBK");
    int has_converter = (intptr_t)converter != -1;
    if (!has_converter)
        fputs("warning: iconv lacks GBK here, so this brlint will ask for such files as UTF-8\n", stderr);
    for (unsigned lead = FIRST_LEAD; lead <= LAST_BYTE; lead++) {
        fputc('{', out);
        for (unsigned trail = FIRST_TRAIL; trail <= LAST_BYTE; trail++)
            fprintf(out, "%u,", has_converter ? code_point_of(converter, lead, trail) : 0);
        fputs("},\n", out);
    }
    if (has_converter)
        iconv_close(converter);
    return fclose(out) != 0;
}
