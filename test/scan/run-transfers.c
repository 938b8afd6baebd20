// A write or a read that a scan cuts short goes on to its end.
//
// REQUIRES: x86_64
// RUN: %fresh_folder && %cc -O1 -pthread -fexceptions %s -o app
// RUN: memprof=%memprof expect=(%expect) && source %S/Inputs/run-helpers.sh
// RUN: run --scan none ./app && held 'scan=cut state=lost calls=0'

#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <memprof/memprof.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

enum { Bytes = 1 << 20, Step = Bytes / 4 };
static char sent[Bytes], got[Bytes];
static int ends[2], partCount, wasUnwound;
static atomic_int mover;
static pthread_t thread;

static long byWrite(void) { return write(ends[1], sent, Bytes); }
static long bySend(void) { return send(ends[1], sent, Bytes, MSG_NOSIGNAL); }
static long byRecv(void) { return recv(ends[0], got, Bytes, MSG_WAITALL); }

// The first part is cut, and so all are left.
static struct iovec *parts(void) {
  static struct iovec list[17];
  const int first = Bytes - partCount + 1;
  list[0] = (struct iovec){sent, first};
  for (int i = 1; i < partCount; ++i)
    list[i] = (struct iovec){sent + first + i - 1, 1};
  return list;
}
static long byWritev(void) { return writev(ends[1], parts(), partCount); }
static long bySendmsg(void) {
  return sendmsg(ends[1], &(struct msghdr){.msg_iov = parts(), .msg_iovlen = 3},
                 0);
}

static void noteUnwinding(void *unused) { wasUnwound = 1; }

static void *move(void *call) {
  long result;
  pthread_cleanup_push(noteUnwinding, NULL);
  mover = gettid();
  result = ((long (*)(void))call)();
  pthread_cleanup_pop(0);
  return (void *)result;
}

static int queued(void) {
  int bytes = 0;
  ioctl(ends[0], FIONREAD, &bytes);
  return bytes;
}

// Once the other thread sleeps, with a full queue or an empty one.
static void scanInCall(int isFull) {
  for (char path[64], state = 0; state != 'S'; usleep(1000)) {
    if (!mover || !queued() == isFull)
      continue;
    sprintf(path, "/proc/self/task/%d/stat", mover);
    FILE *file = fopen(path, "r");
    assert(file && fscanf(file, "%*d %*s %c", &state) == 1);
    fclose(file);
  }
  assert(memprof_scan("cut") == 0);
}

static void start(long (*call)(void), int isPipe) {
  mover = 0;
  memset(got, 0, Bytes);
  if (isPipe) {
    assert(pipe(ends) == 0 && fcntl(ends[0], F_SETPIPE_SZ, 1 << 16) > 0);
  } else {
    assert(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    setsockopt(ends[1], SOL_SOCKET, SO_SNDBUF, &(int){1 << 15}, sizeof(int));
  }
  pthread_create(&thread, NULL, move, call);
}

static long result(void) {
  void *value;
  pthread_join(thread, &value);
  return (long)value;
}

static void checkWrite(long (*call)(void), int isPipe) {
  start(call, isPipe);
  for (int done = 0; done < Bytes;) {
    if (done % Step == 0)
      scanInCall(1);
    done += read(ends[0], got + done, Step - done % Step);
  }
  assert(result() == Bytes && memcmp(sent, got, Bytes) == 0);
}

static void handle(int signal) {}

int main(void) {
  for (int i = 0; i < Bytes; ++i)
    sent[i] = i % 251;
  checkWrite(byWrite, 1);
  checkWrite(bySend, 0);
  partCount = 3;
  checkWrite(bySendmsg, 0);
  partCount = 16;
  checkWrite(byWritev, 1);

  start(byRecv, 0);
  for (int done = 0; done < Bytes; done += write(ends[1], sent + done, Step))
    scanInCall(0);
  assert(result() == Bytes && memcmp(sent, got, Bytes) == 0);

  // With more parts, it returns what it has written.
  partCount = 17;
  start(byWritev, 1);
  scanInCall(1);
  assert(result() == queued());

  // So it does for a signal's handler, or an error.
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handle}, NULL);
  start(byWrite, 1);
  scanInCall(1);
  pthread_kill(thread, SIGUSR1);
  assert(result() == queued());

  start(bySend, 0);
  scanInCall(1);
  const int taken = queued();
  close(ends[0]);
  assert(result() == taken);

  start(byWrite, 1);
  scanInCall(1);
  pthread_cancel(thread);
  // Since 2.41, glibc lets the call return first.
  assert(result() == (long)PTHREAD_CANCELED ? wasUnwound : !wasUnwound);
}
