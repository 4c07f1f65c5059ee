#include "analyzer/load/backup/sites.h"

#include "formats/backup/layout.h"
#include "formats/base/memory.h"
#include "formats/io/spool.h"

/* A folder in which a file of a backup was seen. */
typedef struct {
    const char *path;
    source *parent;        /* NULL in an archive and on a pipe */
    const char *in_parent; /* or its name in the spool */
    bool is_listed;
    bool has_root, has_own_root; /* the second is called backupmeta */
    bool is_begun_here;          /* it has more than data files, so it is no store's folder */
    bool has_backup_checkpoint, has_restore_checkpoint;
} seen_folder;

typedef struct {
    uint32_t folder;
    const char *path, *shown;
    bool is_spooled, is_copy;
} seen_root;

/* There may be millions of files, so each is known by the hash of its path. */
typedef struct {
    uint64_t hash, size;
} listed_file;

struct gathering {
    VEC(seen_folder) folders;
    VEC(seen_root) roots;
    id_map folder_by_path, root_by_path;
    VEC(listed_file) listing;
    spool *spool;
    source *spooled;
    VEC(source *) sources;
    arena memory;
};

static void free_sites(void *value)
{
    backup_sites *sites = value;
    struct gathering *g = sites->gathering;
    for (size_t i = g->sources.count; i--;)
        source_close(g->sources.items[i]);
    source_close(g->spool ? spool_finish(g->spool) : g->spooled);
    vec_free(&g->sources);
    vec_free(&g->folders);
    vec_free(&g->roots);
    vec_free(&g->listing);
    id_map_free(&g->folder_by_path);
    id_map_free(&g->root_by_path);
    arena_free(&g->memory);
    FOR_EACH(site, sites->all)
        ledger_free(&site->ledger);
    vec_free(&sites->all);
    free(g);
    free(sites);
}

static const attachment_kind sites_kind = {free_sites};

backup_sites *backup_sites_of(case_model *c)
{
    if (!case_attached(c, &sites_kind)) {
        backup_sites *sites = NEW(backup_sites);
        sites->gathering = NEW(struct gathering);
        case_attach(c, &sites_kind, sites);
    }
    return case_attached(c, &sites_kind);
}

backup_site *backup_site_of(const case_model *c, uint32_t backup)
{
    const backup_sites *sites = case_attached(c, &sites_kind);
    for (size_t i = 0; sites && i < sites->all.count; i++)
        if (sites->all.items[i].backup == backup)
            return &sites->all.items[i];
    return NULL;
}

/* A source refuses absolute names and "..", and the user's path to an archive may have either. */
static const char *name_in_spool(slice path, arena *memory)
{
    char *name = arena_printf(memory, "_%.*s", SLICE_ARG(path));
    for (char *dots = strstr(name, "/.."); dots; dots = strstr(dots, "/.."))
        dots[1] = '\1';
    return name;
}

static spool *spool_of(struct gathering *g)
{
    if (!g->spool)
        g->spool = spool_new("the archive");
    return g->spool;
}

static uint32_t find_folder(const struct gathering *g, slice path)
{
    return id_map_get(&g->folder_by_path, (int64_t)slice_hash(path));
}

static uint32_t enter_folder(struct gathering *g, const input_file *file, slice path)
{
    uint32_t row = find_folder(g, path);
    if (row == NO_ROW) {
        row = (uint32_t)g->folders.count;
        id_map_set(&g->folder_by_path, (int64_t)slice_hash(path), row);
        vec_push(&g->folders)->path = arena_copy(&g->memory, path);
    }
    seen_folder *folder = &g->folders.items[row];
    if (folder->is_listed || (folder->in_parent && file->is_named))
        return row;

    /* The folder may lie above the one that was given, as for `check backup/v1`. It cannot be reached then. */
    slice in_source = slice_of(file->folder_in_source);
    size_t above = strlen(file->path) - MIN_OF(strlen(file->path), strlen(file->name) + 1 + path.len);
    if (file->source && above <= in_source.len + (in_source.len > 0)) {
        folder->parent = file->source;
        folder->in_parent = arena_copy(&g->memory, slice_head(in_source, in_source.len - MIN_OF(above, in_source.len)));
    } else if (!file->source && !file->is_named) {
        folder->in_parent = name_in_spool(path, &g->memory);
    }
    folder->is_listed = folder->in_parent && !file->is_named;
    return row;
}

static uint32_t register_root(case_model *c, const seen_root *root)
{
    return input_register(c, root->shown, "backup", false);
}

/* A copy becomes an input only once it is known that the root itself is not there. */
static void add_root(loader *l, const input_file *file, layout_role role, bool is_spooled)
{
    struct gathering *g = backup_sites_of(l->c)->gathering;
    uint32_t folder = enter_folder(g, file, path_parent(slice_of(file->path)));
    g->folders.items[folder].has_root = true;
    g->folders.items[folder].has_own_root |= role == LAYOUT_ROOT;

    int64_t key = (int64_t)slice_hash(slice_of(file->path));
    if (id_map_get(&g->root_by_path, key) == NO_ROW) {
        id_map_set(&g->root_by_path, key, (uint32_t)g->roots.count);
        *vec_push(&g->roots) = (seen_root){
            .folder = folder,
            .path = arena_copy(&g->memory, slice_of(file->path)),
            .shown =
                arena_copy(&g->memory, slice_of(role == LAYOUT_ROOT && !file->is_named ? file->folder : file->path)),
            .is_spooled = is_spooled,
            .is_copy = role == LAYOUT_ROOT_COPY,
        };
    }
    const seen_root *root = &g->roots.items[id_map_get(&g->root_by_path, key)];
    if (!root->is_copy)
        l->last_input = register_root(l->c, root);
}

static bool is_root_role(layout_role role)
{
    return role == LAYOUT_ROOT || role == LAYOUT_ROOT_COPY;
}

name_verdict sites_note_name(loader *l, const input_file *file)
{
    backup_sites *sites = backup_sites_of(l->c);
    struct gathering *g = sites->gathering;
    sites->options = l->options;
    slice path = slice_of(file->path);
    *vec_push(&g->listing) = (listed_file){slice_hash(path), file->size};

    file_placement placement = backup_file_placement(path);
    if (placement.role == LAYOUT_NONE)
        return NAME_NOT_MINE;
    if (is_root_role(placement.role) && file->source)
        add_root(l, file, placement.role, false);

    uint32_t row = enter_folder(g, file, placement.folder);
    seen_folder *folder = &g->folders.items[row];
    folder->has_backup_checkpoint |= placement.role == LAYOUT_BACKUP_CHECKPOINT;
    folder->has_restore_checkpoint |= placement.role == LAYOUT_RESTORE_CHECKPOINT;
    folder->is_begun_here |= placement.role != LAYOUT_DATA;
    bool is_read = is_root_role(placement.role) || placement.role == LAYOUT_METADATA ||
                   (placement.role == LAYOUT_DATA && sites->expects_data_reads);
    if (!is_read && !file->source && slice_ends_with(path, ".log")) /* a log backup's loader lists its files itself */
        spool_add_name(spool_of(g), name_in_spool(path, &g->memory), file->size);
    return is_read && !file->source ? NAME_TO_LOAD : NAME_NOTED;
}

status sites_keep(loader *l, const input_file *file, stream *content, error *err)
{
    struct gathering *g = backup_sites_of(l->c)->gathering;
    layout_role role = backup_file_placement(slice_of(file->path)).role;
    if (is_root_role(role) || role == LAYOUT_NONE)
        add_root(l, file, role, true);
    return spool_add(spool_of(g), name_in_spool(slice_of(file->path), &g->memory), content, err);
}

static backup_site *add_site(backup_sites *sites, const seen_folder *folder, uint32_t input)
{
    struct gathering *g = sites->gathering;
    backup_site *site = vec_push(&sites->all);
    *site = (backup_site){
        .folder_path = folder->path,
        .input = input,
        .backup = NO_ROW,
        .location.key = &sites->options.key,
        .is_listed = folder->is_listed,
        .has_backup_checkpoint = folder->has_backup_checkpoint,
        .has_restore_checkpoint = folder->has_restore_checkpoint,
        .owner = sites,
    };
    source *parent = folder->parent ? folder->parent : g->spooled;
    if (parent && folder->in_parent) {
        site->location.folder = *vec_push(&g->sources) = source_below(parent, folder->in_parent);
        site->location.folder->name = folder->path[0] ? folder->path : ".";
    }
    return site;
}

/* A backup's data files may lie in a folder for each store. */
static bool belongs_to_parent(const seen_folder *folder)
{
    slice name = path_last_part(slice_of(folder->path));
    bool is_given_folder = folder->parent && !folder->in_parent[0] && folder->is_listed;
    return !folder->has_root && !folder->is_begun_here && !is_given_folder && slice_take_digits(&name).len && !name.len;
}

static bool has_root_above(const struct gathering *g, const seen_folder *folder)
{
    for (slice path = slice_of(folder->path); !folder->is_begun_here && path.len;) {
        path = path_parent(path);
        uint32_t above = find_folder(g, path);
        if (above != NO_ROW && g->folders.items[above].has_root)
            return true;
    }
    return false;
}

static void add_rootless_sites(case_model *c, backup_sites *sites)
{
    struct gathering *g = sites->gathering;
    FOR_EACH(folder, g->folders) {
        if (folder->has_root || has_root_above(g, folder))
            continue;
        slice path = belongs_to_parent(folder) ? path_parent(slice_of(folder->path)) : slice_of(folder->path);
        if (path.len != strlen(folder->path) && find_folder(g, path) != NO_ROW)
            continue;
        size_t inputs_before = input_rows(c).count;
        uint32_t input = input_register(c, path.len ? arena_copy(&g->memory, path) : ".", "backup", false);
        if (input >= inputs_before)
            add_site(sites, folder, input)->location.root_name = META_ROOT_NAME;
    }
}

/* `br debug decode` writes into the backup, or into its folder jsons. */
static bool lies_in_its_backup(const struct gathering *g, const seen_folder *folder)
{
    slice path = slice_of(folder->path);
    uint32_t parent = slice_is(path_last_part(path), "jsons") ? find_folder(g, path_parent(path)) : NO_ROW;
    return folder->has_own_root || (parent != NO_ROW && g->folders.items[parent].has_own_root);
}

static int compare_listed(const void *a, const void *b)
{
    return COMPARE(((const listed_file *)a)->hash, ((const listed_file *)b)->hash);
}

void sites_settle(loader *l)
{
    backup_sites *sites = backup_sites_of(l->c);
    struct gathering *g = sites->gathering;
    FOR_EACH(src, l->sources)
        *vec_push(&g->sources) = *src;
    l->sources.count = 0;
    g->spooled = g->spool ? spool_finish(g->spool) : NULL;
    g->spool = NULL;
    vec_sort(&g->listing, compare_listed);

    FOR_EACH(root, g->roots) {
        if (root->is_copy && lies_in_its_backup(g, &g->folders.items[root->folder]))
            continue;
        meta_location *location =
            &add_site(sites, &g->folders.items[root->folder], register_root(l->c, root))->location;
        location->root_name = path_last_part(slice_of(root->path)).ptr;
        if (root->is_spooled) {
            location->root_source = g->spooled;
            location->root_path = name_in_spool(slice_of(root->path), &g->memory);
        }
    }
    add_rootless_sites(l->c, sites);
}

status site_file_size(const backup_site *site, const char *name, uint64_t *size, error *err)
{
    if (!site->is_listed) {
        status st = site->location.folder ? source_size(site->location.folder, name, size, err) : ST_NOT_FOUND;
        return st == ST_CORRUPT ? ST_NOT_FOUND : st;
    }
    buf path = {0};
    buf_put_text(&path, site->folder_path);
    buf_put_byte(&path, '/');
    buf_put_text(&path, name);
    const struct gathering *g = site->owner->gathering;
    const listed_file *found = bsearch(&(listed_file){slice_hash(buf_slice(&path)), 0}, g->listing.items,
                                       g->listing.count, sizeof *found, compare_listed);
    buf_free(&path);
    *size = found ? found->size : 0;
    return found ? ST_OK : ST_NOT_FOUND;
}

void sites_forget_listing(backup_sites *sites)
{
    vec_free(&sites->gathering->listing);
}
