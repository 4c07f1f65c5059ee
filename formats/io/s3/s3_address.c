#include "formats/io/s3/s3_address.h"

#include "formats/io/stream.h"

#define DEFAULT_REGION "us-east-1"

enum { LONGEST_CREDENTIALS_LINE = 64 << 10 };

typedef struct {
    slice query;
    environment_reader *environment;
    arena *memory;
} settings;

bool s3_is_plain_name(slice name)
{
    for (size_t i = 0; i < name.len; i++)
        if (!ascii_is_letter(name.ptr[i]) && !ascii_is_digit(name.ptr[i]) &&
            !(name.ptr[i] && strchr("-._", name.ptr[i])))
            return false;
    return name.len > 0;
}

/* As in BR, + stays +: secret keys hold it. */
static char *percent_decode(arena *memory, slice text)
{
    char *plain = arena_new(memory, text.len + 1, 1);
    for (size_t from = 0, to = 0; from < text.len; from++, to++) {
        int high = text.ptr[from] == '%' && from + 2 < text.len ? ascii_hex_value(text.ptr[from + 1]) : -1;
        int low = high < 0 ? -1 : ascii_hex_value(text.ptr[from + 2]);
        plain[to] = (char)(low < 0 ? text.ptr[from] : high * 16 + low);
        from += low < 0 ? 0 : 2;
    }
    return plain;
}

static const char *unless_empty(const char *text)
{
    return text && text[0] ? text : NULL;
}

/* Names ignore case and take _ for -. The first value wins. */
static const char *parameter(const settings *s, const char *wanted)
{
    slice pair, name;
    for (slice rest = s->query; slice_split(&rest, '&', &pair);) {
        char *spelling = slice_split(&pair, '=', &name) ? percent_decode(s->memory, name) : NULL;
        for (char *c = spelling; c && *c; c++)
            *c = (char)(*c == '_' ? '-' : ascii_lower(*c));
        if (text_equal(spelling, wanted))
            return unless_empty(percent_decode(s->memory, pair));
    }
    return NULL;
}

static const char *variable(const settings *s, const char *name, const char *other_name)
{
    const char *value = unless_empty(s->environment(name));
    return value || !other_name ? value : unless_empty(s->environment(other_name));
}

static void read_credentials_line(const settings *s, slice line, s3_address *out)
{
    slice name = {0};
    (void)slice_split(&line, '=', &name);
    name = slice_trim(name);
    const char **field = slice_is_nocase(name, "aws_access_key_id")       ? &out->access_key
                         : slice_is_nocase(name, "aws_secret_access_key") ? &out->secret_key
                         : slice_is_nocase(name, "aws_session_token")     ? &out->session_token
                                                                          : NULL;
    if (field)
        *field = unless_empty(arena_copy(s->memory, slice_trim(line)));
}

static status read_credentials_file(const settings *s, s3_address *out, error *err)
{
    const char *named_path = variable(s, "AWS_SHARED_CREDENTIALS_FILE", NULL), *home = variable(s, "HOME", NULL);
    const char *named_profile = variable(s, "AWS_PROFILE", "AWS_DEFAULT_PROFILE");
    if (!named_path && !home)
        return ST_OK;
    const char *path = named_path ? named_path : arena_printf(s->memory, "%s/.aws/credentials", home);
    const char *profile = named_profile ? named_profile : "default";
    out->credentials_origin = arena_printf(s->memory, "profile %s of %s", profile, path);

    stream *file = NULL;
    slice line, section;
    bool is_in_profile = false;
    status st = stream_open_file(path, &file, err);
    while (st == ST_OK && (st = stream_next_line(file, LONGEST_CREDENTIALS_LINE, &line, err)) == ST_OK) {
        line = slice_trim(line);
        if (slice_take(&line, "["))
            is_in_profile = slice_split(&line, ']', &section) && slice_is(slice_trim(section), profile);
        else if (is_in_profile)
            read_credentials_line(s, line, out);
    }
    stream_close(file);
    if (st != ST_END && (st != ST_NOT_FOUND || named_path))
        return error_wrap(err, ST_USAGE, "the AWS credentials file");
    if (named_profile && !out->access_key)
        return error_set(err, ST_USAGE, "there is no aws_access_key_id in %s", out->credentials_origin);
    return ST_OK;
}

static bool fits_a_header(const char *text)
{
    for (; text && *text; text++)
        if ((unsigned char)*text < ' ')
            return false;
    return true;
}

static status find_credentials(const settings *s, s3_address *out, error *err)
{
    out->access_key = parameter(s, "access-key");
    out->secret_key = parameter(s, "secret-access-key");
    out->session_token = parameter(s, "session-token");
    out->credentials_origin = "the URL";
    if (!out->access_key && !out->secret_key) {
        out->access_key = variable(s, "AWS_ACCESS_KEY_ID", "AWS_ACCESS_KEY");
        out->secret_key = variable(s, "AWS_SECRET_ACCESS_KEY", "AWS_SECRET_KEY");
        out->session_token = variable(s, "AWS_SESSION_TOKEN", NULL);
        out->credentials_origin = "the environment";
    }
    if (!out->access_key && !out->secret_key) {
        out->session_token = NULL;
        status st = read_credentials_file(s, out, err);
        if (st != ST_OK)
            return st;
    }
    if (!out->access_key != !out->secret_key)
        return error_set(err, ST_USAGE, "%s gives only one of the access key and the secret key",
                         out->credentials_origin);
    if (!fits_a_header(out->access_key) || !fits_a_header(out->session_token))
        return error_set(err, ST_USAGE, "the credentials in %s hold a control character", out->credentials_origin);
    return ST_OK;
}

static bool is_endpoint(slice text)
{
    return (slice_take(&text, "http://") || slice_take(&text, "https://")) && text.len && text.ptr[0] != '/' &&
           !strpbrk(text.ptr, "@?# ") && fits_a_header(text.ptr);
}

static bool wants_path_style(const settings *s, slice scheme)
{
    const char *provider = parameter(s, "provider");
    slice forced = slice_of(parameter(s, "force-path-style"));
    return !slice_is(scheme, "oss") && !text_equal(provider, "alibaba") && !text_equal(provider, "netease") &&
           !text_equal(provider, "tencent") && !slice_starts_with_nocase(forced, "f") && !slice_is(forced, "0");
}

static status find_endpoint(const settings *s, slice scheme, s3_address *out, error *err)
{
    const char *endpoint = parameter(s, "endpoint"), *region = parameter(s, "region");
    out->endpoint = endpoint ? endpoint : variable(s, "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL");
    region = region ? region : variable(s, "AWS_REGION", "AWS_DEFAULT_REGION");
    out->region = region ? region : DEFAULT_REGION;
    out->is_path_style = wants_path_style(s, scheme);
    out->ca_bundle = variable(s, "AWS_CA_BUNDLE", NULL);
    if (!out->endpoint && !slice_is(scheme, "s3"))
        return error_set(err, ST_USAGE, "the URL needs ?endpoint=https://HOST");
    if (out->endpoint && !is_endpoint(slice_of(out->endpoint)))
        return error_set(err, ST_USAGE, "the endpoint must be http://HOST[:PORT] or https://HOST[:PORT]");
    if (!s3_is_plain_name(slice_of(out->region)))
        return error_set(err, ST_USAGE, "the region may hold only letters, digits and hyphens");
    return ST_OK;
}

static slice trim_slashes(slice path)
{
    while (slice_take(&path, "/"))
        continue;
    while (slice_ends_with(path, "/"))
        path.len--;
    return path;
}

static bool holds_secret_parameter(slice path)
{
    static const char *const names[] = {"access-key=", "access_key=", "session-token=", "session_token="};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (slice_find_nocase(path, names[i]) != NOT_FOUND)
            return true;
    return false;
}

status s3_address_parse(const char *url, environment_reader *environment, arena *memory, s3_address *out, error *err)
{
    settings s = {slice_of(url), environment, memory};
    slice path = {0}, scheme = {0}, bucket = {0};
    (void)slice_split(&s.query, '?', &path);
    /* A URL whose ? was mistyped has its secrets in the path, so no message may quote it. */
    if (holds_secret_parameter(path))
        return error_set(err, ST_USAGE,
                         "the parameters of an S3 URL must follow a ?, as in s3://bucket/prefix?name=value");
    if (!slice_split(&path, ':', &scheme) || !slice_take(&path, "//") || !slice_split(&path, '/', &bucket) ||
        !s3_is_plain_name(bucket))
        return error_set(err, ST_USAGE, "an S3 URL must begin with a bucket's name, as in s3://bucket/prefix");

    const char *prefix = percent_decode(memory, trim_slashes(path));
    *out = (s3_address){
        .name =
            arena_printf(memory, "%.*s://%.*s%s%s", SLICE_ARG(scheme), SLICE_ARG(bucket), prefix[0] ? "/" : "", prefix),
        .bucket = arena_copy(memory, bucket),
        .prefix = prefix[0] ? arena_printf(memory, "%s/", prefix) : "",
        .names_role = parameter(&s, "role-arn") != NULL,
    };
    status st = find_endpoint(&s, scheme, out, err);
    if (st == ST_OK)
        st = find_credentials(&s, out, err);
    return st == ST_OK ? st : error_wrap(err, st, "%s", out->name);
}

static bool is_ip_address(slice host)
{
    return host.ptr[0] == '[' || strspn(host.ptr, "0123456789.:") >= host.len;
}

s3_location s3_locate(const s3_address *address, arena *memory)
{
    const char *domain = slice_starts_with(slice_of(address->region), "cn-") ? "amazonaws.com.cn" : "amazonaws.com";
    slice rest = slice_of(address->endpoint ? address->endpoint
                                            : arena_printf(memory, "https://s3.%s.%s", address->region, domain));
    slice scheme = {0}, host = SLICE("");
    (void)(slice_split(&rest, ':', &scheme) && slice_take(&rest, "//") && slice_split(&rest, '/', &host));
    rest = trim_slashes(rest);

    bool in_path = address->is_path_style || is_ip_address(host);
    return (s3_location){
        .scheme = arena_copy(memory, scheme),
        .host = arena_printf(memory, "%s%s%.*s", in_path ? "" : address->bucket, in_path ? "" : ".", SLICE_ARG(host)),
        .path = arena_printf(memory, "%s%.*s%s%s", rest.len ? "/" : "", SLICE_ARG(rest), in_path ? "/" : "",
                             in_path ? address->bucket : ""),
    };
}
