#include "core/node.h"

#include <string.h>

/* Every board is registered here. */
#define BOARDS(X) X(mica2) X(telosb)

#define DECLARE(name) extern const Board name##_board;
#define ADDRESS(name) &name##_board,
BOARDS(DECLARE)

const Board *board_named(const char *name) {
    static const Board *const boards[] = {BOARDS(ADDRESS) NULL};
    const Board *const *board = boards;
    while (*board && strcmp((*board)->name, name)) board++;
    return *board;
}

const double *parameter_table(Node *node, const char *name, size_t *count) {
    const Buffer *list = &node->program->parameters;
    const Parameter *parameters = (const Parameter *)list->data;
    for (size_t i = 0; i < list->size / sizeof *parameters; i++) {
        if (strcmp(parameters[i].name, name)) continue;
        *count = parameters[i].count;
        return parameters[i].values;
    }
    node_fail(node, NO_ADDRESS, "the board file lacks %s", name);
    *count = 0;
    return NULL;
}

double parameter(Node *node, const char *name) {
    size_t count;
    const double *values = parameter_table(node, name, &count);
    return count ? values[0] : 1;
}

double table_lookup(const double *table, size_t count, size_t width, size_t column, double key) {
    if (count < width) return 0;
    const double *row = table, *last = table + (count / width - 1) * width;
    while (row < last && row[width] <= key) row += width;
    if (row == last || key <= row[0]) return row[column];
    double share = (key - row[0]) / (row[width] - row[0]);
    return row[column] + share * (row[width + column] - row[column]);
}
