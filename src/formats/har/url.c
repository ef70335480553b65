#include "formats/har/url.h"

#include "base/number.h"

#define REDACTED "REDACTED"
#define SHORTEST_TOKEN 16
#define LONGEST_PLAIN_VALUE 100

static bool is_scheme_character(char c)
{
    return is_letter(c) || is_digit(c) || c == '+' || c == '-' || c == '.';
}

static bool is_media_type_character(char c)
{
    return is_scheme_character(c) || c == '/';
}

struct url url_split(struct text text)
{
    struct url url = {0};
    struct text rest = text_trim(text);
    rest = text_take_until(&rest, '#');
    const char *start = rest.at;
    text_drop_prefix(&rest, "blob:");
    size_t scheme_size = text_span(rest, is_scheme_character);
    bool has_scheme = text_first(text_after(rest, scheme_size)) == ':';
    if (has_scheme)
        rest = text_after(rest, scheme_size + 1);
    bool has_host = text_drop_prefix(&rest, "//");
    if (has_scheme || has_host)
        url.scheme = text_between(start, rest.at);
    if (has_scheme && !has_host) {
        /* As in data: and javascript:, what follows a first word is content. */
        url.path = text_head(rest, text_span(rest, is_media_type_character));
        return url;
    }
    url.path = text_take_until(&rest, '?');
    url.query = rest;
    if (has_host) {
        url.host = text_head(url.path, text_find_byte(url.path, '/'));
        url.path = text_after(url.path, url.host.size);
        size_t at_sign = text_find_last(url.host, "@");
        if (at_sign != NOT_FOUND)
            url.host = text_after(url.host, at_sign + 1);
    }
    return url;
}

static void add_decoded(struct buffer *out, struct text text)
{
    for (size_t i = 0; i < text.size; i++) {
        struct text digits = text_head(text_after(text, i + 1), 2);
        uint64_t byte = (uint8_t)text.at[i];
        if (byte == '%' && digits.size == 2 && text_all(digits, is_hex_digit) &&
            number_parse_hex(digits, &byte))
            i += 2;
        buffer_add_byte(out, (char)byte);
    }
}

/* Replaces what `out` holds from `start` on. */
static void redact_from(struct buffer *out, size_t start)
{
    out->size = start;
    buffer_add_string(out, REDACTED);
}

/* A JSON Web Token, or the user and password of a URL inside this one. */
static bool holds_credentials(struct text text)
{
    size_t at_sign = text_find_last(text, "@");
    return (text_contains(text, "eyJ") && text_contains(text, ".ey")) ||
           (at_sign != NOT_FOUND && text_find_byte(text, ':') < at_sign);
}

static bool is_token_character(char c)
{
    return is_word_character(c) || c == '-' || c == '+' || c == '/';
}

/* Whether there is a long run of characters that is not made of words. */
static bool holds_token(struct text text)
{
    while (text.size) {
        struct text run = text_head(text, text_span(text, is_token_character));
        size_t unlike_words = 0;
        for (size_t i = 0; i < run.size; i++)
            unlike_words += is_digit(run.at[i]) || (run.at[i] >= 'A' && run.at[i] <= 'Z');
        if (run.size >= SHORTEST_TOKEN && unlike_words * 8 >= run.size)
            return true;
        text = text_after(text, run.size + 1);
    }
    return false;
}

static bool is_secret_name(struct text name)
{
    static const char *const parts[] = {
        "token", "key",  "secret", "pass",   "pwd",    "auth",  "sig",  "sess",   "cred",
        "jwt",   "saml", "cookie", "bearer", "ticket", "nonce", "srf",  "assert", "verif",
        "otp",   "hmac", "hash",   "code",   "user",   "login", "mail", NULL};
    static const char *const wholes[] = {"sid", "state", "pw", "pin", "k", "t", NULL};
    for (const char *const *part = parts; *part; part++)
        if (text_contains(name, *part))
            return true;
    return text_is_any(name, wholes);
}

/* A value with = or a brace in it holds parameters of its own, under names that are not seen. */
static bool is_secret_value(struct text value)
{
    return value.size > LONGEST_PLAIN_VALUE || text_contains(value, "=") ||
           text_contains(value, "{") || text_contains(value, "%") || holds_credentials(value) ||
           holds_token(value);
}

/* Judges the decoded text, in lower case if it is a name. Uses the room after the end of `out`. */
static bool is_secret(struct buffer *out, struct text text, bool is_name)
{
    size_t start = out->size;
    add_decoded(out, text);
    for (size_t i = start; is_name && i < out->size; i++)
        out->at[i] = (char)(out->at[i] | (is_letter(out->at[i]) ? 32 : 0));
    struct text decoded = text_after(buffer_text(out), start);
    out->size = start;
    return is_name ? is_secret_name(decoded) : is_secret_value(decoded);
}

static void add_parameter(struct buffer *out, struct text parameter)
{
    struct text value = parameter;
    struct text name = text_take_until(&value, '=');
    /* Base64 ends in =, which makes a bare token look like a name. */
    if (is_secret(out, name, false)) {
        buffer_add_string(out, REDACTED);
    } else if (value.size && (is_secret(out, name, true) || is_secret(out, value, false))) {
        buffer_add(out, name);
        buffer_add_string(out, "=" REDACTED);
    } else {
        buffer_add(out, parameter);
    }
}

/* Java's servlets keep the session in the path: /cart;jsessionid=1A2B. */
static struct text without_parameters(struct text segment)
{
    size_t semicolon = text_find_byte(segment, ';');
    return text_contains(text_after(segment, semicolon), "=") ? text_head(segment, semicolon)
                                                              : segment;
}

/* Says whether the segment was harmless. */
static bool add_decoded_segment(struct buffer *out, struct text segment)
{
    size_t start = out->size;
    add_decoded(out, segment);
    struct text decoded = text_after(buffer_text(out), start);
    bool has_query = text_contains(text_after(decoded, text_find_byte(decoded, '?')), "=");
    if (!has_query && !holds_credentials(decoded))
        return true;
    redact_from(out, start);
    return false;
}

void url_add_segment(struct buffer *out, struct text segment)
{
    add_decoded_segment(out, without_parameters(segment));
}

void url_add_redacted(struct buffer *out, const struct url *url)
{
    buffer_add(out, url->scheme);
    buffer_add(out, url->host);
    for (struct text rest = url->path; rest.size;) {
        bool has_slash = text_find_byte(rest, '/') != NOT_FOUND;
        struct text segment = without_parameters(text_take_until(&rest, '/'));
        size_t start = out->size;
        if (add_decoded_segment(out, segment)) {
            out->size = start;
            buffer_add(out, segment);
        }
        buffer_add_string(out, has_slash ? "/" : "");
    }
    char separator = '?';
    for (struct text rest = url->query; rest.size; separator = '&') {
        buffer_add_byte(out, separator);
        add_parameter(out, text_take_until(&rest, '&'));
    }
}
