/* A CheckerBoard engine that plays its first legal move, and misbehaves after "set fault NAME". */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#define EXPORT __declspec(dllexport) int __stdcall
#define nap() Sleep(1)
#else
#include <unistd.h>
#define EXPORT int
#define nap() usleep(1000)
#endif

enum { WHITE = 1, BLACK = 2, MAN = 4, KING = 8, UNKNOWN = 3 };

static char fault[64];
static int searches;

static int on_board(int x, int y) { return x >= 0 && x < 8 && y >= 0 && y < 8; }

/* Moves the piece on (x, y) by `reach` squares if it can: 1 is a step, and 2 a whole chain of jumps. */
static int advance(int board[8][8], int x, int y, int reach) {
    int piece = board[x][y];
    for (int dy = -1; dy <= 1; dy += 2)
        for (int dx = -1; dx <= 1; dx += 2) {
            int to_x = x + reach * dx, to_y = y + reach * dy;
            if ((piece & MAN) && dy != (piece & BLACK ? 1 : -1)) continue;
            if (!on_board(to_x, to_y) || board[to_x][to_y]) continue;
            if (reach == 2 && !(board[x + dx][y + dy] & ~piece & (WHITE | BLACK))) continue;
            int crowned = (piece & MAN) && (to_y == 0 || to_y == 7);
            board[x][y] = board[x + dx][y + dy] = 0;
            board[to_x][to_y] = crowned ? piece ^ (MAN | KING) : piece;
            if (reach == 2 && !crowned) advance(board, to_x, to_y, 2);
            return 1;
        }
    return 0;
}

static int has(const char *name) { return searches > 1 && strcmp(fault, name) == 0; } /* not in the warm-up */

EXPORT getmove(int board[8][8], int color, double maxtime, char *status, volatile int *playnow, int info,
               int moreinfo, void *move) {
    searches++;
    puts("{chatter that must not be taken for a reply");
    fflush(stdout);
    if (has("crash")) abort();
    if (has("hang")) strcpy(status, "depth 3/4 value=12 pv 11-15 22-18 15x22 claims nothing");
    while (has("hang") || (has("dawdle") && !*playnow)) nap();
    while (has("flood")) puts("more");
    if (has("pass")) return UNKNOWN;
    sprintf(status, "depth 5/9 value=-30 nodes 1.5 kn maxtime %.3f info %d clock %u+%u", maxtime, info,
            (unsigned)moreinfo >> 16, moreinfo & 0xffff);
    for (int reach = 2; reach >= 1; reach--)
        for (int cell = 0; cell < 64; cell++)
            if ((board[cell / 8][cell % 8] & color) && advance(board, cell / 8, cell % 8, reach)) return UNKNOWN;
    return UNKNOWN;
}

EXPORT enginecommand(const char *command, char *reply) {
    if (strlen(command) > 255) abort(); /* as Cake would */
    if (strcmp(command, "name") == 0) return sprintf(reply, "Tiny 1.0") > 0;
    if (strcmp(command, "get gametype") == 0) return sprintf(reply, getenv("TINY_ITALIAN") ? "22" : "21") > 0;
    if (strncmp(command, "set gamehist ", 13) == 0) return 1;
    return sscanf(command, "set fault %63s", fault) == 1;
}
