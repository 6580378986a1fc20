/* The two functions that CheckerBoard calls, relayed to the engine. relay.py describes the lines.

   CheckerBoard runs getmove on a thread of its own and calls enginecommand meanwhile. Both hold the link's
   lock except while they wait, and whichever is awake takes in the lines for both. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "link.h"

enum {
    CELLS = 64,
    RESULT_UNKNOWN = 3,
    REPLY_SIZE = 256, /* the interface promises 1,024, but some of CheckerBoard's buffers are this small */
    STATUS_SIZE = 512,
    TEXT_SIZE = 4096,
    MAX_HISTORY = 32768,
    COMMAND_PATIENCE_MS = 5000, /* the GUI is frozen while a command waits */
    PLAY_NOW_PATIENCE_MS = 5000,
    RETURN_MS = 500,
};
#define HISTORY_COMMAND "set gamehist "
#define LINE_BREAK '\v'

typedef struct {
    unsigned number;
    BOOL answered, handled;
    char *reply;
} Command;

typedef struct {
    BOOL acknowledged, answered;
    int result, *board;
    char *status;
} Search;

static CRITICAL_SECTION command_turn, search_turn;
static Command *command;
static Search *search;
static char history[MAX_HISTORY];
/* Once the engine has let a command down, no more wait for it until it is heard or a move is wanted. */
static BOOL commands_may_wait = TRUE;

/* Text of any length is cut to fit, and `out` is never left unterminated: the GUI reads it at any time. */
static void convert(const char *text, UINT from, char *out, size_t size, UINT to) {
    static wchar_t wide[TEXT_SIZE];
    static char converted[4 * TEXT_SIZE];
    int count = MultiByteToWideChar(from, 0, text, strnlen(text, TEXT_SIZE), wide, TEXT_SIZE);
    size_t length = count ? WideCharToMultiByte(to, 0, wide, count, converted, sizeof converted, NULL, NULL) : 0;
    if (length >= size) length = size - 1;
    out[length] = 0;
    memcpy(out, converted, length);
}

static void show(char *out, size_t size, const char *text) { convert(text, CP_UTF8, out, size, CP_ACP); }

static void show_failure(char *out, size_t size) {
    char text[2 * MESSAGE_SIZE];
    snprintf(text, sizeof text, "Crownhead: %s", link_state() == LINK_DOWN ? link_error() : "the engine is busy.");
    show(out, size, text);
}

static void replace(char *text, const char *characters, char replacement) {
    while ((text = strpbrk(text, characters))) *text++ = replacement;
}

/* What follows `start`, or NULL if the line begins otherwise. */
static char *after(const char *line, const char *start) {
    return strncmp(line, start, strlen(start)) == 0 ? (char *)line + strlen(start) : NULL;
}

static void hear_reply(char *text) {
    if (strtoul(text, &text, 10) != command->number) return; /* its caller has stopped waiting */
    command->handled = strtol(text, &text, 10) != 0;
    replace(text, (char[]){LINE_BREAK, 0}, '\n');
    show(command->reply, REPLY_SIZE, text + (*text == ' '));
    command->answered = TRUE;
}

static void hear_move(char *text) {
    int numbers[1 + CELLS], count = 0;
    for (char *end; count <= CELLS && (numbers[count] = strtol(text, &end, 10), end != text); text = end) count++;
    if (count == 1 + CELLS) {
        search->result = numbers[0];
        memcpy(search->board, numbers + 1, CELLS * sizeof(int));
    }
    search->answered = TRUE;
}

static void hear(char *line) {
    char *text;
    commands_may_wait = TRUE;
    if (search) search->acknowledged = TRUE;
    if (command && (text = after(line, "reply ")))
        hear_reply(text);
    else if (search && (text = after(line, "status ")))
        show(search->status, STATUS_SIZE, text);
    else if (search && (text = after(line, "move")))
        hear_move(text);
}

static void send_line(const char *start, const char *text) {
    static char line[MAX_HISTORY + 32];
    snprintf(line, sizeof line, "%s %s\n", start, text);
    link_send(line);
}

static void relay_command(const char *text, Command *asked) {
    char start[32], utf8[TEXT_SIZE];
    snprintf(start, sizeof start, "command %u", asked->number);
    convert(text, CP_ACP, utf8, sizeof utf8, CP_UTF8);
    replace(utf8, "\r\n", ' ');
    link_poll();
    if (!commands_may_wait && link_state() != LINK_UP) return;
    if (!search) link_start(); /* a search must see for itself that its engine has gone */
    DWORD began = GetTickCount();
    while (link_state() == LINK_STARTING && GetTickCount() - began < COMMAND_PATIENCE_MS) link_wait();
    command = asked;
    send_line(start, utf8);
    while (commands_may_wait && !asked->answered && link_state() == LINK_UP &&
           GetTickCount() - began < COMMAND_PATIENCE_MS)
        link_wait();
    command = NULL;
    commands_may_wait = asked->answered;
}

/* CheckerBoard disables the controls for a setting whose value is a question mark. */
static int answer_without_engine(const char *text, char *reply) {
    if (strcmp(text, "name") == 0)
        strcpy(reply, "Crownhead");
    else if (after(text, "get "))
        strcpy(reply, "?");
    else
        show_failure(reply, REPLY_SIZE);
    return strcmp(text, "name") == 0 || strcmp(text, "about") == 0;
}

/* Kept for the next move, so that an engine that must first be restarted still gets it. */
static void keep_history(const char *text) {
    link_lock();
    strcpy(history, strlen(text) < MAX_HISTORY ? text : "");
    replace(history, "\r\n", ' ');
    link_unlock();
}

int WINAPI enginecommand(const char *text, char *reply) {
    static unsigned count;
    if (after(text, HISTORY_COMMAND)) {
        keep_history(after(text, HISTORY_COMMAND));
        strcpy(reply, "");
        return TRUE;
    }
    if (strcmp(text, "get gametype") == 0) { /* asked around every move, and it must never fail */
        strcpy(reply, "21");
        return TRUE;
    }
    EnterCriticalSection(&command_turn);
    link_lock();
    Command asked = {.number = ++count, .reply = reply};
    relay_command(text, &asked);
    int handled = asked.answered ? asked.handled : answer_without_engine(text, reply);
    link_unlock();
    LeaveCriticalSection(&command_turn);
    return handled;
}

static void wait_unless_hurried(BOOL hurried) {
    link_wait();
    if (hurried && link_state() != LINK_DOWN && link_silence_ms() > PLAY_NOW_PATIENCE_MS) link_fail(SILENT);
}

static void attempt_search(const char *request, volatile int *play_now) {
    link_start();
    if (link_state() == LINK_STARTING) show(search->status, STATUS_SIZE, "Crownhead: starting the engine");
    while (link_state() == LINK_STARTING) wait_unless_hurried(*play_now);
    if (history[0]) send_line("history", history);
    send_line("getmove", request);
    for (BOOL hurried = FALSE; !search->answered && link_state() == LINK_UP; wait_unless_hurried(hurried)) {
        if (*play_now && !hurried) {
            hurried = TRUE;
            link_send("playnow\n");
        }
    }
}

static void relay_search(const char *request, volatile int *play_now, Search *asked) {
    link_poll();
    BOOL seemed_alive = link_state() == LINK_UP;
    search = asked;
    attempt_search(request, play_now);
    /* An engine that was lost between moves need not cost this one. */
    if (seemed_alive && !asked->acknowledged) attempt_search(request, play_now);
    search = NULL;
    history[0] = 0;
    if (!asked->answered) show_failure(asked->status, STATUS_SIZE);
}

static DWORD WINAPI release_library(void *library) {
    Sleep(RETURN_MS);
    FreeLibraryAndExitThread(library, 0);
}

int WINAPI getmove(int *board, int color, double seconds, char *status, int *play_now, int info, int more_info,
                   void *move) {
    (void)move; /* for English draughts CheckerBoard reads the move from the board */
    /* The GUI may unload the DLL during a search. This reference keeps the code until the call is over. */
    HMODULE library = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, (const wchar_t *)&search_turn, &library);

    char request[TEXT_SIZE];
    int length = snprintf(request, sizeof request, "%d %.0f %d %d", color, 1e6 * seconds, info, more_info);
    for (int i = 0; i < CELLS; i++) length += snprintf(request + length, sizeof request - length, " %d", board[i]);
    Search asked = {.result = RESULT_UNKNOWN, .board = board, .status = status};
    EnterCriticalSection(&search_turn);
    link_lock();
    relay_search(request, play_now, &asked);
    link_unlock();
    LeaveCriticalSection(&search_turn);

    HANDLE releaser = library ? CreateThread(NULL, 0, release_library, library, 0, NULL) : NULL;
    if (releaser) CloseHandle(releaser);
    return asked.result;
}

BOOL WINAPI DllMain(HINSTANCE library, DWORD reason, void *process_is_ending) {
    if (reason == DLL_PROCESS_ATTACH) {
        InitializeCriticalSection(&command_turn);
        InitializeCriticalSection(&search_turn);
        link_init(library, hear);
    } else if (reason == DLL_PROCESS_DETACH && !process_is_ending) {
        link_close();
    }
    return TRUE;
}
