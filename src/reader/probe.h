/* What a format is shown of an input, and what it answers, when the format is being found. */
#ifndef PROF_PROBE_H
#define PROF_PROBE_H

#include "base/text.h"

/* The start of an input, for a bid to look at. */
struct probe {
    struct text head;  /* 64 KiB or more, unless that is all */
    struct text lines; /* the same without a last line that may go on */
    bool is_whole;
};

/* The highest bid wins. When there is none, the bids are shown more, up to 16 MiB. */
enum bid {
    BID_NONE = 0,
    BID_FAINT = 5,    /* it would parse, but so would many notes that are no profile */
    BID_LOOSE = 10,   /* it would parse, as much else would */
    BID_MORE = 20,    /* only more input can tell; not for a whole probe */
    BID_LIKELY = 50,  /* it has the format's shape */
    BID_STRONG = 70,  /* it has the shape, and words that only this producer writes */
    BID_CERTAIN = 90, /* a magic number or a banner */
};

#endif
