#include "base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_text(struct text text)
{
    return XXH3_64bits(text.size ? text.at : "", text.size);
}

struct digest hash_digest(struct text text)
{
    XXH128_hash_t hash = XXH3_128bits(text.size ? text.at : "", text.size);
    return (struct digest){hash.low64, hash.high64};
}
