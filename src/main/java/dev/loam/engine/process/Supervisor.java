package dev.loam.engine.process;

import java.io.IOException;
import java.lang.foreign.*;
import java.util.Arrays;
import java.util.List;

/** Answers the system calls that the filter holds back, for one child and all that it starts. */
final class Supervisor {
    /** The answer that lets the call go ahead. It is sound only where the verdict rests on numbers, which the caller cannot swap. */
    static final long PROCEED = Long.MIN_VALUE;

    private static final long RECEIVE = 0xc0502100L;
    private static final long SEND = 0xc0182101L;
    private static final long STILL_WAITING = 0x40082102L;
    private static final short READABLE = 1;
    /** What polling a listener reports when a signal gets in its way. */
    private static final short INTERRUPTED = 8;

    /** @param isWaiting whether the thread still waits for this answer, so that its id cannot stand for another */
    record Request(Syscall call, int thread, List<Long> arguments, java.util.function.BooleanSupplier isWaiting) {
        long word(int index) {
            return arguments.get(index);
        }

        int number(int index) {
            return (int) word(index);
        }
    }

    private final long listener;
    private final Session session;
    private final AttributeChanges attributes;

    Supervisor(long listener, Session session, AttributeChanges attributes) {
        this.listener = listener;
        this.session = session;
        this.attributes = attributes;
    }

    /** Returns when the last process under the filter has ended. */
    void serve() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment poll = arena.allocateFrom(ValueLayout.JAVA_INT, (int) listener, READABLE);
            MemorySegment notice = arena.allocate(ValueLayout.JAVA_LONG, 10);
            MemorySegment response = arena.allocate(ValueLayout.JAVA_LONG, 3);
            while (Linux.call(Syscall.PPOLL, poll.address(), 1, 0, 0, 0) > 0
                    && (poll.get(ValueLayout.JAVA_SHORT, 6) & ~(READABLE | INTERRUPTED)) == 0) {
                if (Linux.call(
                                Syscall.IOCTL,
                                listener,
                                RECEIVE,
                                notice.fill((byte) 0).address())
                        == 0) {
                    long result = answer(notice);
                    response.fill((byte) 0).set(ValueLayout.JAVA_LONG, 0, notice.get(ValueLayout.JAVA_LONG, 0));
                    response.set(ValueLayout.JAVA_INT, 16, result == PROCEED ? 0 : (int) Math.min(result, 0));
                    response.set(ValueLayout.JAVA_INT, 20, result == PROCEED ? 1 : 0);
                    var _ = Linux.call(Syscall.IOCTL, listener, SEND, response.address());
                }
            }
        } finally {
            Linux.close(listener);
        }
    }

    private long answer(MemorySegment notice) {
        Request request = new Request(
                Syscall.numbered(notice.get(ValueLayout.JAVA_INT, 16)).orElseThrow(),
                notice.get(ValueLayout.JAVA_INT, 8),
                Arrays.stream(notice.asSlice(32).toArray(ValueLayout.JAVA_LONG))
                        .boxed()
                        .toList(),
                () -> Linux.call(Syscall.IOCTL, listener, STILL_WAITING, notice.address()) == 0);
        try {
            return switch (request.call()) {
                case SETSID -> session.begin(request.thread());
                case SETPGID -> session.regroup(request.thread(), request.number(0), request.number(1));
                case KILL, TKILL, TGKILL, RT_SIGQUEUEINFO, RT_TGSIGQUEUEINFO ->
                    session.holds(request.number(0)) ? PROCEED : session.refusalFor(request.number(0));
                default -> attributes.carryOut(request);
            };
        } catch (IOException callerHasGone) {
            return -Linux.EPERM;
        }
    }
}
