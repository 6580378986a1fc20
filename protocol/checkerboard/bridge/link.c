#include "link.h"

#include <stdio.h>
#include <string.h>

enum { POLL_MS = 5, LONGEST_GAP_MS = 200, SEND_LIMIT_MS = 2000, MAX_CALLERS = 8, INBOX_SIZE = 8192 };

/* A connection that has not yet shown the ticket. Several may wait, so that a silent one blocks nobody. */
typedef struct {
    SOCKET socket;
    char shown[TICKET_LENGTH];
    int length;
} Caller;

static CRITICAL_SECTION lock;
static LineHandler *handle_line;
static SOCKET listener = INVALID_SOCKET, engine = INVALID_SOCKET;
static Caller callers[MAX_CALLERS];
static char ticket[TICKET_LENGTH], inbox[INBOX_SIZE], error[MESSAGE_SIZE];
static int inbox_length;
static unsigned silence_ms;

void link_init(HMODULE library, LineHandler *handler) {
    InitializeCriticalSection(&lock);
    launch_init(library);
    handle_line = handler;
    for (int i = 0; i < MAX_CALLERS; i++) callers[i].socket = INVALID_SOCKET;
}

void link_lock(void) { EnterCriticalSection(&lock); }
void link_unlock(void) { LeaveCriticalSection(&lock); }
unsigned link_silence_ms(void) { return silence_ms; }
const char *link_error(void) { return error; }

LinkState link_state(void) {
    return engine != INVALID_SOCKET ? LINK_UP : listener != INVALID_SOCKET ? LINK_STARTING : LINK_DOWN;
}

static void hang_up(SOCKET *connection) {
    if (*connection != INVALID_SOCKET) closesocket(*connection);
    *connection = INVALID_SOCKET;
}

static void stop_listening(void) {
    hang_up(&listener);
    for (int i = 0; i < MAX_CALLERS; i++) hang_up(&callers[i].socket);
    launch_withdraw_ticket();
}

/* Under Wine it is the closed socket that ends the engine. */
void link_close(void) {
    stop_listening();
    hang_up(&engine);
    launch_kill();
}

void link_fail(const char *reason) {
    snprintf(error, sizeof error, "%s", reason);
    link_close();
}

static BOOL is_readable(SOCKET connection, int wait_ms) {
    if (connection == INVALID_SOCKET) return FALSE;
    fd_set set = {1, {connection}};
    struct timeval wait = {0, 1000 * wait_ms};
    return select(0, &set, NULL, NULL, &wait) > 0;
}

/* Returns the port, or 0. */
static unsigned listen_on_loopback(void) {
    static BOOL has_sockets;
    WSADATA version;
    if (!has_sockets) has_sockets = WSAStartup(MAKEWORD(2, 2), &version) == 0;
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int size = sizeof address, yes = 1;
    u_long never_block = 1;
    /* A browser that the GUI opens must not inherit the socket, and so keep the engine alive. */
    listener = WSASocketW(AF_INET, SOCK_STREAM, 0, NULL, 0, WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    setsockopt(listener, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, (char *)&yes, sizeof yes);
    if (bind(listener, (struct sockaddr *)&address, size) || listen(listener, MAX_CALLERS) ||
        ioctlsocket(listener, FIONBIO, &never_block) || getsockname(listener, (struct sockaddr *)&address, &size))
        return 0;
    return ntohs(address.sin_port);
}

void link_start(void) {
    if (link_state() != LINK_DOWN) return;
    silence_ms = inbox_length = 0;
    unsigned port = listen_on_loopback();
    char reason[MESSAGE_SIZE] = "cannot open a connection on this computer (127.0.0.1).";
    if (!port || !launch_engine(port, ticket, reason)) link_fail(reason);
}

static void admit(Caller *caller) {
    int yes = 1;
    u_long never_block = 0;
    DWORD send_limit = SEND_LIMIT_MS;
    engine = caller->socket;
    caller->socket = INVALID_SOCKET;
    SetHandleInformation((HANDLE)engine, HANDLE_FLAG_INHERIT, 0);
    ioctlsocket(engine, FIONBIO, &never_block);
    setsockopt(engine, IPPROTO_TCP, TCP_NODELAY, (char *)&yes, sizeof yes);
    setsockopt(engine, SOL_SOCKET, SO_SNDTIMEO, (char *)&send_limit, sizeof send_limit);
    silence_ms = 0;
    stop_listening();
}

static void hear_caller(Caller *caller) {
    int count = recv(caller->socket, caller->shown + caller->length, TICKET_LENGTH - caller->length, 0);
    if (count > 0 && (caller->length += count) < TICKET_LENGTH) return;
    if (count > 0 && memcmp(caller->shown, ticket, TICKET_LENGTH) == 0)
        admit(caller);
    else
        hang_up(&caller->socket);
}

static void look_for_engine(void) {
    static unsigned arrivals;
    SOCKET arrived = accept(listener, NULL, NULL);
    if (arrived != INVALID_SOCKET) {
        Caller *oldest = &callers[arrivals++ % MAX_CALLERS];
        hang_up(&oldest->socket);
        *oldest = (Caller){.socket = arrived};
    }
    for (int i = 0; i < MAX_CALLERS; i++)
        if (is_readable(callers[i].socket, 0)) hear_caller(&callers[i]);
}

static void receive(void) {
    int count = recv(engine, inbox + inbox_length, INBOX_SIZE - inbox_length, 0);
    if (count <= 0) {
        link_fail(STOPPED);
        return;
    }
    silence_ms = 0;
    inbox_length += count;
    for (char *end; (end = memchr(inbox, '\n', inbox_length));) {
        *end = 0;
        handle_line(inbox);
        inbox_length -= end + 1 - inbox;
        memmove(inbox, end + 1, inbox_length);
    }
    if (inbox_length == INBOX_SIZE) link_fail("the engine sent nonsense. " RESTART);
}

void link_poll(void) {
    if (link_state() == LINK_STARTING) look_for_engine();
    while (is_readable(engine, 0)) receive();
    if (launch_has_exited())
        link_fail(link_state() == LINK_UP ? STOPPED : "the engine ended as it started. " REINSTALL);
}

/* A long gap means that nobody was waiting, or that the computer slept. Neither is the engine's fault. */
static void count_silence(void) {
    static DWORD counted_at;
    DWORD now = GetTickCount(), gap = now - counted_at;
    silence_ms += gap < LONGEST_GAP_MS ? gap : LONGEST_GAP_MS;
    counted_at = now;
}

void link_wait(void) {
    SOCKET watched = engine;
    link_unlock();
    if (watched == INVALID_SOCKET)
        Sleep(POLL_MS);
    else
        is_readable(watched, POLL_MS);
    link_lock();
    count_silence();
    link_poll();
    if (silence_ms <= launch_patience_ms()) return;
    if (link_state() == LINK_STARTING)
        link_fail("the engine did not start. " REINSTALL);
    else if (link_state() == LINK_UP)
        link_fail(SILENT);
}

void link_send(const char *text) {
    for (int left = strlen(text); left > 0 && link_state() == LINK_UP;) {
        int sent = send(engine, text, left, 0);
        if (sent <= 0) {
            link_fail(STOPPED);
            return;
        }
        text += sent;
        left -= sent;
    }
}
