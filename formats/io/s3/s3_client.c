#include "formats/io/s3/s3_client.h"

#include "formats/base/memory.h"
#include "formats/io/s3/curl_library.h"
#include "formats/io/s3/s3_signature.h"

#include <inttypes.h>
#include <pthread.h>
#include <time.h>

enum { FIRST_BACKOFF_MILLISECONDS = 100, CONNECT_SECONDS = 10, STALL_SECONDS = 30 };

enum {
    HTTP_OK = 200,
    HTTP_PARTIAL = 206,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_TIMEOUT = 408,
    HTTP_PAST_THE_END = 416,
    HTTP_TOO_MANY_REQUESTS = 429,
    HTTP_SERVER_ERROR = 500,
};

struct s3_client {
    s3_address address;
    s3_location location;
    arena memory;
    pthread_mutex_t lock;
    VEC(CURL *) idle; /* each keeps its connection open */
};

typedef struct {
    const char *name;  /* of an object; NULL for a listing */
    const char *query; /* of a listing */
    uint64_t offset, length;
    buf *body;
    s3_document *page;

    struct {
        CURLcode transfer;
        long status;
        bool has_range;
        uint64_t range_start, object_size;
        char region[64];
    } reply;
} exchange;

static size_t take_body(char *bytes, size_t size, size_t count, void *context)
{
    buf *body = ((exchange *)context)->body;
    buf_put(body, (slice){bytes, size * count});
    return body->len <= LARGEST_S3_REPLY ? size * count : 0;
}

static void note_region(exchange *x, slice region)
{
    if (s3_is_plain_name(region) && region.len < sizeof x->reply.region)
        snprintf(x->reply.region, sizeof x->reply.region, "%.*s", SLICE_ARG(region));
}

static size_t take_header(char *bytes, size_t size, size_t count, void *context)
{
    exchange *x = context;
    slice value = {bytes, size * count}, name = {0}, range;
    (void)slice_split(&value, ':', &name);
    value = slice_trim(value);
    if (slice_is_nocase(name, "x-amz-bucket-region"))
        note_region(x, value);
    else if (slice_is_nocase(name, "content-range") && slice_take(&value, "bytes ") && slice_split(&value, '/', &range))
        x->reply.has_range = slice_to_u64(value, &x->reply.object_size) &&
                             slice_to_u64(slice_take_digits(&range), &x->reply.range_start);
    return size * count;
}

static bool is_loopback(slice host)
{
    return slice_starts_with(host, "127.") || slice_starts_with(host, "[::1]") ||
           slice_ends_with(slice_head(host, slice_find_byte(host, ':')), "localhost");
}

static CURL *borrow_handle(s3_client *client)
{
    pthread_mutex_lock(&client->lock);
    CURL *curl = client->idle.count ? client->idle.items[--client->idle.count] : NULL;
    pthread_mutex_unlock(&client->lock);
    if (curl)
        return curl;
    curl = libcurl.easy_init();
    if (!curl)
        memory_exhausted();
    libcurl.easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    libcurl.easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
    libcurl.easy_setopt(curl, CURLOPT_USERAGENT, "brlint");
    libcurl.easy_setopt(curl, CURLOPT_BUFFERSIZE, 256L << 10);
    libcurl.easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    libcurl.easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    libcurl.easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)STALL_SECONDS);
    libcurl.easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_body);
    libcurl.easy_setopt(curl, CURLOPT_HEADERFUNCTION, take_header);
    if (client->address.ca_bundle)
        libcurl.easy_setopt(curl, CURLOPT_CAINFO, client->address.ca_bundle);
    if (is_loopback(slice_of(client->location.host))) /* as BR, which never sends these to $http_proxy */
        libcurl.easy_setopt(curl, CURLOPT_NOPROXY, "*");
    return curl;
}

static void return_handle(s3_client *client, CURL *curl)
{
    pthread_mutex_lock(&client->lock);
    *vec_push(&client->idle) = curl;
    pthread_mutex_unlock(&client->lock);
}

static void add_header(struct curl_slist **headers, const char *name, const char *value, arena *memory)
{
    *headers = libcurl.slist_append(*headers, arena_printf(memory, "%s: %s", name, value));
    if (!*headers)
        memory_exhausted();
}

static struct curl_slist *headers_for(const s3_client *client, const exchange *x, const char *path, arena *memory)
{
    const s3_address *address = &client->address;
    char now[sizeof "20130524T000000Z"];
    strftime(now, sizeof now, "%Y%m%dT%H%M%SZ", gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));

    struct curl_slist *headers = NULL;
    add_header(&headers, "Host", client->location.host, memory);
    if (x->name)
        add_header(&headers, "Range",
                   arena_printf(memory, "bytes=%" PRIu64 "-%" PRIu64, x->offset, x->offset + x->length - 1), memory);
    if (!address->access_key)
        return headers;
    s3_signed_parts parts = {client->location.host, path, x->query, now};
    add_header(&headers, "x-amz-content-sha256", S3_EMPTY_BODY_SHA256, memory);
    add_header(&headers, "x-amz-date", now, memory);
    if (address->session_token)
        add_header(&headers, "x-amz-security-token", address->session_token, memory);
    add_header(&headers, "Authorization", s3_authorization(address, &parts, memory), memory);
    return headers;
}

static void send_once(s3_client *client, exchange *x)
{
    const s3_location *at = &client->location;
    arena memory = {0};
    buf encoded = {0};
    s3_put_encoded(
        &encoded,
        arena_printf(&memory, "%s/%s%s", at->path, x->name ? client->address.prefix : "", x->name ? x->name : ""),
        true);
    const char *path = buf_finish(&encoded, &memory);
    struct curl_slist *headers = headers_for(client, x, path, &memory);

    memset(&x->reply, 0, sizeof x->reply);
    x->body->len = 0;
    CURL *curl = borrow_handle(client);
    libcurl.easy_setopt(
        curl, CURLOPT_URL,
        arena_printf(&memory, "%s://%s%s%s%s", at->scheme, at->host, path, x->query[0] ? "?" : "", x->query));
    libcurl.easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    libcurl.easy_setopt(curl, CURLOPT_WRITEDATA, x);
    libcurl.easy_setopt(curl, CURLOPT_HEADERDATA, x);
    x->reply.transfer = libcurl.easy_perform(curl);
    libcurl.easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &x->reply.status);
    return_handle(client, curl);
    libcurl.slist_free_all(headers);
    arena_free(&memory);
}

/* Of an interrupted range, the bytes that came are kept: the next request goes on from there. */
static bool accept_range(exchange *x)
{
    if (x->reply.status == HTTP_PARTIAL)
        return x->reply.has_range && x->reply.range_start == x->offset && x->body->len > 0;
    if (x->reply.transfer != CURLE_OK || (x->reply.status != HTTP_OK && x->reply.status != HTTP_PAST_THE_END))
        return false;
    /* A store that ignores ranges sends the whole object. */
    x->reply.object_size = x->reply.status == HTTP_OK ? x->body->len : x->offset;
    slice wanted = slice_from(slice_head(buf_slice(x->body), x->reply.object_size), x->offset);
    if (wanted.len)
        memmove(x->body->ptr, wanted.ptr, wanted.len);
    x->body->len = wanted.len;
    return true;
}

static bool accept_page(exchange *x)
{
    s3_document_free(x->page);
    return x->reply.transfer == CURLE_OK && x->reply.status == HTTP_OK &&
           s3_document_parse(buf_slice(x->body), x->page) && x->page->is_listing;
}

static bool is_worth_retrying(const exchange *x)
{
    long code = x->reply.status;
    switch (x->reply.transfer) {
    case CURLE_OK:
        return code == HTTP_OK || code == HTTP_PARTIAL || code == HTTP_TIMEOUT || code == HTTP_TOO_MANY_REQUESTS ||
               code >= HTTP_SERVER_ERROR;
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
    case CURLE_URL_MALFORMAT:
    case CURLE_WRITE_ERROR:
        return false;
    default:
        return true;
    }
}

static status explain_denial(const s3_address *address, const char *code, error *err)
{
    if (text_equal(code, "InvalidObjectState"))
        return error_set(err, ST_DENIED, "the object is in an archive storage class; restore it in S3 first");
    if (text_equal(code, "RequestTimeTooSkewed"))
        return error_set(err, ST_IO, "the store refuses requests because this host's clock is wrong");
    if (!address->access_key)
        return error_set(
            err, ST_DENIED,
            "access denied, and no credentials were found: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or "
            "AWS_PROFILE (brlint never asks an instance metadata service)");
    return error_set(err, ST_DENIED,
                     "access denied (%s) with the credentials from %s; they must be valid and allow s3:ListBucket and "
                     "s3:GetObject%s",
                     code, address->credentials_origin,
                     address->names_role
                         ? ". brlint does not assume role-arn: give it the keys that `aws sts assume-role` prints"
                         : "");
}

/* Of an error document only the code is shown: its message may quote the request, keys included. */
static status explain_reply(const s3_client *client, exchange *x, error *err)
{
    const s3_location *at = &client->location;
    if (x->reply.transfer != CURLE_OK)
        return error_set(err, ST_IO, "cannot read from %s://%s: %s", at->scheme, at->host,
                         libcurl.easy_strerror(x->reply.transfer));

    s3_document document;
    (void)s3_document_parse(buf_slice(x->body), &document);
    note_region(x, slice_of(document.region));
    const char *code = s3_is_plain_name(slice_of(document.error_code)) ? document.error_code : "no S3 error code";
    status st = ST_IO;
    if (text_equal(code, "NoSuchBucket"))
        st = error_set(err, x->name ? ST_IO : ST_NOT_FOUND, "the bucket %s does not exist at %s",
                       client->address.bucket, at->host);
    else if (x->reply.status == HTTP_NOT_FOUND && x->name)
        st = error_set(err, ST_NOT_FOUND, "no such object");
    else if (x->reply.status == HTTP_FORBIDDEN || x->reply.status == HTTP_UNAUTHORIZED)
        st = explain_denial(&client->address, code, err);
    else
        error_set(err, st, "%s://%s gave an unusable reply (HTTP %ld, %s)", at->scheme, at->host, x->reply.status,
                  code);
    s3_document_free(&document);
    return st;
}

static status send_with_retries(s3_client *client, exchange *x, error *err)
{
    for (unsigned attempt = 1;; attempt++) {
        send_once(client, x);
        if (x->name ? accept_range(x) : accept_page(x))
            return ST_OK;
        if (attempt == S3_ATTEMPTS || !is_worth_retrying(x))
            break;
        long wait = (long)FIRST_BACKOFF_MILLISECONDS << (attempt - 1);
        nanosleep(&(struct timespec){wait / 1000, wait % 1000 * 1000000}, NULL);
    }
    status st = explain_reply(client, x, err);
    return error_wrap(err, st, "%s%s%s", client->address.name, x->name ? "/" : "", x->name ? x->name : "");
}

status s3_read_range(s3_client *client, const char *name, uint64_t offset, uint64_t length, buf *bytes,
                     uint64_t *object_size, error *err)
{
    exchange x = {.name = name, .query = "", .offset = offset, .length = length, .body = bytes};
    status st = send_with_retries(client, &x, err);
    *object_size = x.reply.object_size;
    return st;
}

static status request_page(s3_client *client, exchange *x, const char *start, const char *token, unsigned most,
                           error *err)
{
    buf query = {0}, body = {0};
    if (token) {
        buf_put_text(&query, "continuation-token=");
        s3_put_encoded(&query, token, false);
        buf_put_byte(&query, '&');
    }
    buf_printf(&query, "list-type=2&max-keys=%u&prefix=", most);
    s3_put_encoded(&query, client->address.prefix, false);
    s3_put_encoded(&query, start, false);
    *x = (exchange){.query = buf_text(&query), .body = &body, .page = x->page};
    status st = send_with_retries(client, x, err);
    buf_free(&query);
    buf_free(&body);
    return st;
}

status s3_list_page(s3_client *client, const char *start, const char *token, s3_document *page, error *err)
{
    *page = (s3_document){0};
    return request_page(client, &(exchange){.page = page}, start, token, 1000, err);
}

/* A bucket refuses a request that was signed for another region, and names its own. */
static status probe(s3_client *client, error *err)
{
    s3_document page = {0};
    exchange x = {.page = &page};
    client->location = s3_locate(&client->address, &client->memory);
    status st = request_page(client, &x, "", NULL, 1, err);
    if (st != ST_OK && x.reply.region[0] && !text_equal(x.reply.region, client->address.region)) {
        client->address.region = arena_copy(&client->memory, slice_of(x.reply.region));
        client->location = s3_locate(&client->address, &client->memory);
        st = request_page(client, &x, "", NULL, 1, err);
    }
    if (st == ST_OK && !page.objects.count && !page.is_truncated)
        st = error_set(err, ST_NOT_FOUND, "%s: the bucket holds nothing in this folder", client->address.name);
    s3_document_free(&page);
    return st;
}

status s3_client_open(const char *url, s3_client **out, error *err)
{
    if (curl_library_load(err) != ST_OK)
        return ST_IO;
    s3_client *client = NEW(s3_client);
    pthread_mutex_init(&client->lock, NULL);
    status st = s3_address_parse(url, getenv, &client->memory, &client->address, err);
    if (st == ST_OK)
        st = probe(client, err);
    if (st == ST_OK)
        *out = client;
    else
        s3_client_close(client);
    return st;
}

const s3_address *s3_client_address(const s3_client *client)
{
    return &client->address;
}

void s3_client_close(s3_client *client)
{
    FOR_EACH(curl, client->idle)
        libcurl.easy_cleanup(*curl);
    vec_free(&client->idle);
    pthread_mutex_destroy(&client->lock);
    arena_free(&client->memory);
    free(client);
}
