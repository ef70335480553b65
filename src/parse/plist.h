/*
 * Apple's binary property lists (CFBinaryPList.c), and the object graphs that NSKeyedArchiver
 * stores in them. Values are looked up in place. Whatever is missing or malformed is PLIST_NOTHING.
 */
#ifndef PROF_PLIST_H
#define PROF_PLIST_H

#include "base/buffer.h"

enum plist_type {
    PLIST_NOTHING = 0x0,
    PLIST_INTEGER = 0x1,
    PLIST_ASCII = 0x5,
    PLIST_UTF16 = 0x6,
    PLIST_UID = 0x8, /* a reference to one of an archive's objects */
    PLIST_ARRAY = 0xa,
    PLIST_DICTIONARY = 0xd,
};

struct plist_value {
    enum plist_type type;
    uint64_t number;   /* an integer, a UID, or how many items, members or characters there are */
    struct text bytes; /* of those */
};

struct plist {
    struct text bytes, offsets;
    size_t offset_size, reference_size;
    struct plist_value objects; /* the archive's */
};

/* Borrows the bytes. False if they are no keyed archive. */
bool plist_open_archive(struct plist *plist, struct text bytes);

/* An array's item, or a dictionary's value, in their stored order. These follow UIDs. */
struct plist_value plist_item(const struct plist *plist, struct plist_value container,
                              uint64_t index);
struct plist_value plist_key(const struct plist *plist, struct plist_value dictionary,
                             uint64_t index);

/* A member of a small dictionary. Many objects may share one, so large ones are not searched. */
struct plist_value plist_get(const struct plist *plist, struct plist_value dictionary,
                             const char *key);

/* The same for an archived NSDictionary. */
struct plist_value plist_get_archived(const struct plist *plist, struct plist_value dictionary,
                                      const char *key);

/* The name of an archived object's class. */
struct text plist_class(const struct plist *plist, struct plist_value object);

/* Replaces the buffer's content with a string or an NSString as UTF-8; anything else is empty. */
struct text plist_string(const struct plist *plist, struct plist_value value, struct buffer *out);

#endif
