/* Calls an engine DLL as CheckerBoard does, on orders from stdin. Each order gets one line in answer.

       command TEXT                               HANDLED REPLY
       start COLOR SECONDS INFO MOREINFO CELLS    ok          getmove begins on a new thread
       playnow                                    ok
       status                                     the status bar
       finish                                     CLAIM CELLS  once getmove has returned
       unload                                     ok          */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

typedef int(WINAPI *GetMove)(int *, int, double, char *, int *, int, int, void *);
typedef int(WINAPI *EngineCommand)(const char *, char *);

static GetMove getmove;
static int board[64], color, info, more_info, play_now, claim;
static double seconds;
static char status[1024];

static DWORD WINAPI think(void *unused) {
    char move[512];
    claim = getmove(board, color, seconds, status, &play_now, info, more_info, move);
    return 0;
}

static void print_reply(EngineCommand enginecommand, const char *command) {
    char reply[1024] = "";
    int handled = enginecommand(command, reply);
    for (char *end; (end = strchr(reply, '\n'));) *end = '|';
    printf("%d %s", handled, reply);
}

static HANDLE start(char *text) {
    color = strtol(text, &text, 10);
    seconds = strtod(text, &text);
    info = strtol(text, &text, 10);
    more_info = strtoul(text, &text, 10);
    for (int i = 0; i < 64; i++) board[i] = strtol(text, &text, 10);
    play_now = status[0] = 0;
    return CreateThread(NULL, 100000, think, NULL, 0, NULL);
}

int main(int count, char **arguments) {
    static char line[100000];
    HMODULE library = LoadLibraryA(arguments[1]);
    EngineCommand enginecommand = (EngineCommand)GetProcAddress(library, "enginecommand");
    HANDLE thread = NULL;
    getmove = (GetMove)GetProcAddress(library, "getmove");
    if (!getmove || !enginecommand) return 2;
    while (fflush(stdout), fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "\r\n")] = 0;
        if (!strncmp(line, "command ", 8)) {
            print_reply(enginecommand, line + 8);
        } else if (!strcmp(line, "status")) {
            printf("%s", status);
        } else if (!strcmp(line, "finish")) {
            WaitForSingleObject(thread, INFINITE);
            printf("%d", claim);
            for (int i = 0; i < 64; i++) printf(" %d", board[i]);
        } else {
            if (!strncmp(line, "start ", 6)) thread = start(line + 6);
            if (!strcmp(line, "playnow")) play_now = 1;
            if (!strcmp(line, "unload")) FreeLibrary(library);
            if (!strcmp(line, "quit")) break;
            printf("ok");
        }
        puts("");
    }
    return 0;
}
