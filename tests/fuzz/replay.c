/* Runs files through the fuzz target, with no fuzzer. */
#include "../unit/harness.h"
#include "target.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    setenv("PROF_FUZZ_EVERY_STEP", "1", 1);
    for (int i = 1; i < argc; i++) {
        struct buffer bytes = {0};
        fprintf(stderr, "%s\n", argv[i]);
        if (!harness_load_file(argv[i], &bytes))
            return 1;
        LLVMFuzzerTestOneInput((const uint8_t *)bytes.at, bytes.size);
        buffer_release(&bytes);
    }
    return 0;
}
