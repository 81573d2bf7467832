package dev.loam.engine.process;

import java.io.IOException;
import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Locale;

/** Calls into the kernel and the C library. Every argument is a number or an address; a failed system call gives minus its errno. */
final class Linux {
    static final int EPERM = 1;
    static final int ENOENT = 2;
    static final int EINTR = 4;
    static final int EACCES = 13;
    static final int EFAULT = 14;
    static final int ENOTDIR = 20;
    static final int ENOSYS = 38;
    static final int EOPNOTSUPP = 95;

    static final int AT_FDCWD = -100;
    static final int O_CLOEXEC = 0x80000;
    static final int O_PATH = 0x200000;
    static final int O_NOFOLLOW = Syscall.ON_ARM ? 0x8000 : 0x20000;

    private static final Linker LINKER = Linker.nativeLinker();
    private static final ValueLayout WORD = ValueLayout.JAVA_LONG;
    private static final StructLayout STATE = Linker.Option.captureStateLayout();
    private static final long ERRNO = STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));
    private static final MethodHandle SYSCALL = LINKER.downcallHandle(
            LINKER.defaultLookup().findOrThrow("syscall"),
            FunctionDescriptor.of(WORD, WORD, WORD, WORD, WORD, WORD, WORD, WORD),
            Linker.Option.firstVariadicArg(1),
            Linker.Option.captureCallState("errno"));
    private static final MethodHandle FUNCTION =
            LINKER.downcallHandle(FunctionDescriptor.of(WORD, WORD, WORD, WORD, WORD, WORD, WORD));

    private Linux() {}

    /** Tries again when a signal interrupts it. */
    static long call(Syscall call, long... arguments) {
        long[] six = Arrays.copyOf(arguments, 6);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment state = arena.allocate(STATE);
            long result;
            do {
                result = (long) SYSCALL.invokeExact(
                        state, (long) call.number(), six[0], six[1], six[2], six[3], six[4], six[5]);
                result = result == -1 ? -state.get(ValueLayout.JAVA_INT, ERRNO) : result;
            } while (result == -EINTR && call != Syscall.CLOSE);
            return result;
        } catch (Throwable impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    static long require(Syscall call, long... arguments) throws IOException {
        long result = call(call, arguments);
        if (result < 0) {
            throw new IOException(call.name().toLowerCase(Locale.ROOT) + ": " + describe(-result));
        }
        return result;
    }

    static boolean has(String function) {
        return LINKER.defaultLookup().find(function).isPresent();
    }

    /** For the functions that return an error number. */
    static void require(String function, long... arguments) throws IOException {
        int error = (int) invoke(function, arguments);
        if (error != 0) {
            throw new IOException(describe(error));
        }
    }

    static long invoke(String function, long... arguments) {
        long[] six = Arrays.copyOf(arguments, 6);
        try {
            return (long) FUNCTION.invokeExact(
                    LINKER.defaultLookup().findOrThrow(function), six[0], six[1], six[2], six[3], six[4], six[5]);
        } catch (Throwable impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    static String describe(long error) {
        return MemorySegment.ofAddress(invoke("strerror", error))
                .reinterpret(1024)
                .getString(0);
    }

    static long open(String path, java.nio.charset.Charset charset, int flags) {
        try (Arena arena = Arena.ofConfined()) {
            return call(
                    Syscall.OPENAT, AT_FDCWD, arena.allocateFrom(path, charset).address(), flags | O_CLOEXEC);
        }
    }

    static void close(long descriptor) {
        var _ = call(Syscall.CLOSE, descriptor);
    }
}
