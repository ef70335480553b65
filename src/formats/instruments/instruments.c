/*
 * Xcode's Instruments, in two forms: a call tree copied as text (deep_copy.c), and a saved .trace
 * bundle (bundle.c). Apple specifies neither.
 */
#include "formats/format.h"
#include "formats/instruments/bundle.h"
#include "formats/instruments/deep_copy.h"

static enum bid bid(const struct probe *probe)
{
    return sheet_bid(probe, deep_copy_is_header);
}

const struct format instruments_format = {
    .name = "instruments",
    .summary = "Xcode Instruments' deep copies and .trace bundles",
    .bid = bid,
    .claims_archive = bundle_claims,
    .read = deep_copy_read,
    .read_archive = bundle_read,
};
