/* Plays `wash`: honest with each foe until it loses a fight to that foe.
 * Build it with: cc -O2 -o grudge grudge.c */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each item beats the one before it. */
static const char *const ITEMS[] = {"Rock", "Paper", "Scissors"};

static char (*enemies)[42];
static size_t enemy_count;

static int item_number(const char *name) {
    return name[0] == 'R' ? 0 : name[0] == 'P' ? 1 : 2;
}

static int is_enemy(const char *foe) {
    for (size_t i = 0; i < enemy_count; i++)
        if (strcmp(enemies[i], foe) == 0) return 1;
    return 0;
}

static void add_enemy(const char *foe) {
    enemies = realloc(enemies, (enemy_count + 1) * sizeof *enemies);
    if (!enemies) abort();
    strcpy(enemies[enemy_count++], foe);
}

int main(void) {
    const char *seed = getenv("ROCKBLUFF_SEED");
    srand(seed ? (unsigned)atol(seed) : 1);

    char line[256], foe[42], own[9], other[9];
    while (fgets(line, sizeof line, stdin) && strncmp(line, "BYE", 3) != 0) {
        if (sscanf(line, "ATTACK %41s", foe) == 1) {
            int promise = rand() % 3;
            printf("ATTACKING %s %s\n", ITEMS[(promise + is_enemy(foe)) % 3], ITEMS[promise]);
        } else if (sscanf(line, "DEFEND %41s %8s", foe, other) == 2) {
            printf("DEFENDING %s\n", ITEMS[(item_number(other) + 2 * is_enemy(foe)) % 3]);
        } else if (sscanf(line, "RESULTS %41s %*s %8s %8s", foe, own, other) == 3) {
            int lost = item_number(other) == (item_number(own) + 1) % 3;
            if (lost && !is_enemy(foe)) add_enemy(foe);
            puts("OK");
        }
    }
    return 0;
}
