#include "transform/file_pairs.h"

#include "base/path.h"

enum side {
    TARGET,
    SOURCE,
};

struct lone_file {
    struct text path;
    uint32_t string; /* of its own profile */
    enum side side;
};

struct file_survey {
    struct pool files[2], folders[2];
    struct pool settled; /* folders that have not moved, as both profiles have one file in them */
    ARRAY(struct lone_file) lone;
};

static void add_file(struct file_survey *survey, enum side side, const struct profile *profile,
                     uint32_t string, bool *is_seen)
{
    if (!string || is_seen[string])
        return;
    is_seen[string] = true;
    struct text path = profile_text(profile, string);
    pool_intern(&survey->files[side], path);
    ARRAY_PUSH(survey->lone, (struct lone_file){path, string, side});
    /* Real paths are short, and the folders of a huge one would take the square of its size. */
    for (size_t i = 0; i < MIN(path.size, 1024); i++)
        if (path.at[i] == '/' || path.at[i] == '\\')
            pool_intern(&survey->folders[side], text_head(path, i + 1));
}

static void add_files(struct file_survey *survey, enum side side, const struct profile *profile)
{
    bool *is_seen = memory_new(pool_size(&profile->strings), sizeof *is_seen);
    for (size_t i = 0; i < profile->functions.count; i++)
        add_file(survey, side, profile, profile->functions.at[i].file, is_seen);
    for (size_t i = 0; i < profile->frames.count; i++)
        add_file(survey, side, profile, profile->frames.at[i].file, is_seen);
    free(is_seen);
}

static int by_end(const void *a, const void *b, void *context)
{
    (void)context;
    return path_compare_ends(((const struct lone_file *)a)->path,
                             ((const struct lone_file *)b)->path);
}

/* Whether the other profile has files in the folder above the end that the two paths share. */
static bool is_in_other_tree(struct file_survey *survey, const struct lone_file *file,
                             size_t shared)
{
    struct text folder =
        text_head(file->path, file->path.size - path_last_parts(file->path, shared).size);
    return folder.size > 1 && pool_find(&survey->folders[!file->side], folder) != NO_ID;
}

/* With its separator at the end; empty for a bare name. */
static struct text folder_of(struct text path)
{
    while (path.size && text_last(path) != '/' && text_last(path) != '\\')
        path.size--;
    return path;
}

/* A file also settles the folder above its own, which holds the packages beside its package. */
static void settle(struct file_survey *survey, struct text path)
{
    for (int level = 0; level < 2 && (path = folder_of(path)).size > 1; level++) {
        pool_intern(&survey->settled, path);
        path.size--;
    }
}

static bool part_in_settled_folder(struct file_survey *survey, struct text a, struct text b)
{
    size_t same = 0;
    while (same < MIN(a.size, b.size) && a.at[same] == b.at[same])
        same++;
    struct text folder = folder_of(text_head(a, same));
    return folder.size > 1 && pool_find(&survey->settled, folder) != NO_ID;
}

void file_pairs_map(struct copy *copy, bool expects_one_tree)
{
    struct file_survey survey = {0};
    add_files(&survey, TARGET, copy->target);
    add_files(&survey, SOURCE, copy->source);
    struct lone_file *files = survey.lone.at;
    size_t count = 0;
    for (size_t i = 0; i < survey.lone.count; i++) {
        if (pool_find(&survey.files[!files[i].side], files[i].path) == NO_ID)
            files[count++] = files[i];
        else if (expects_one_tree)
            settle(&survey, files[i].path);
    }
    /* In this order, two that share more with each other than with any third are neighbours. */
    memory_sort(files, count, sizeof *files, by_end, NULL);
    for (size_t i = 0; i + 1 < count; i++) {
        const struct lone_file *a = &files[i];
        const struct lone_file *b = &files[i + 1];
        size_t shared = path_shared_parts(a->path, b->path);
        if (!shared || a->side == b->side ||
            (i > 0 && path_shared_parts(a[-1].path, a->path) >= shared) ||
            (i + 2 < count && path_shared_parts(b->path, b[1].path) >= shared) ||
            is_in_other_tree(&survey, a, shared) || is_in_other_tree(&survey, b, shared) ||
            part_in_settled_folder(&survey, a->path, b->path))
            continue;
        copy->strings[(a->side == SOURCE ? a : b)->string] = (a->side == TARGET ? a : b)->string;
    }
    for (enum side side = TARGET; side <= SOURCE; side++) {
        pool_release(&survey.files[side]);
        pool_release(&survey.folders[side]);
    }
    pool_release(&survey.settled);
    ARRAY_RELEASE(survey.lone);
}

void file_pairs_find_shared(const struct profile *old, struct profile *new, uint32_t *old_files,
                            uint32_t *new_files)
{
    struct copy copy;
    copy_init(&copy, new, old);
    file_pairs_map(&copy, false);
    for (size_t i = 0; i < old->functions.count; i++)
        old_files[i] = copy_string(&copy, old->functions.at[i].file);
    copy_release(&copy);
    uint8_t *sides = memory_new(pool_size(&new->strings), sizeof *sides); /* a bit for each */
    const uint8_t both = 1 << SOURCE | 1 << TARGET;
    for (size_t i = 0; i < old->functions.count; i++)
        sides[old_files[i]] |= 1 << SOURCE;
    for (size_t i = 0; i < new->functions.count; i++)
        sides[new->functions.at[i].file] |= 1 << TARGET;
    for (size_t i = 0; i < old->functions.count; i++)
        old_files[i] = sides[old_files[i]] == both ? old_files[i] : 0;
    for (size_t i = 0; i < new->functions.count; i++)
        new_files[i] = sides[new->functions.at[i].file] == both ? new->functions.at[i].file : 0;
    free(sides);
}
