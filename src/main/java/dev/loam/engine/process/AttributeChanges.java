package dev.loam.engine.process;

import dev.loam.engine.process.Supervisor.Request;
import java.io.IOException;
import java.lang.foreign.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/**
 * Changes modes and times for a child, within its writable folders. Landlock does not cover these calls, and letting one go ahead
 * after a check would let the child swap the path in between.
 */
final class AttributeChanges {
    private static final int AT_SYMLINK_NOFOLLOW = 0x100;
    private static final int AT_EMPTY_PATH = 0x1000;
    private static final int LONGEST_PATH = 4096;
    private static final int TIMES_SIZE = 32;
    private static final int MODE_WITHOUT_SET_ID = 0x3ff;
    private static final java.util.regex.Pattern OWN_DESCRIPTORS =
            java.util.regex.Pattern.compile("^(/proc/self|/proc/thread-self|/dev)/fd/");

    private final List<Path> writable;

    /** @param writable real paths */
    AttributeChanges(List<Path> writable) {
        this.writable = writable;
    }

    /** Returns zero, or minus an errno. */
    long carryOut(Request request) throws IOException {
        return switch (request.call()) {
            case CHOWN, LCHOWN, FCHOWN -> keepOwner(request.number(1), request.number(2));
            case FCHOWNAT -> keepOwner(request.number(2), request.number(3));
            case CHMOD -> changeMode(request, path(request, Linux.AT_FDCWD, request.word(0), 0), request.number(1));
            case FCHMOD -> changeMode(request, descriptor(request, request.number(0)), request.number(1));
            case FCHMODAT ->
                changeMode(request, path(request, request.number(0), request.word(1), 0), request.number(2));
            case UTIMENSAT -> changeTimes(request);
            default -> -Linux.ENOSYS;
        };
    }

    /** Its files are its own already, and it may give none away. */
    private static long keepOwner(int user, int group) {
        return (user == -1 || user == Linux.call(Syscall.GETUID))
                        && (group == -1 || group == Linux.call(Syscall.GETGID))
                ? 0
                : -Linux.EPERM;
    }

    private long changeMode(Request request, String path, int mode) throws IOException {
        return within(
                request,
                path,
                0,
                file -> Linux.call(Syscall.FCHMODAT, Linux.AT_FDCWD, file, mode & MODE_WITHOUT_SET_ID));
    }

    private long changeTimes(Request request) throws IOException {
        boolean onDescriptor = request.word(1) == 0;
        int flags = request.number(3);
        String path = onDescriptor
                ? descriptor(request, request.number(0))
                : path(request, request.number(0), request.word(1), flags);
        byte[] times = request.word(2) == 0 ? new byte[0] : read(request, request.word(2), TIMES_SIZE);
        if (request.word(2) != 0 && times.length < TIMES_SIZE) {
            return -Linux.EFAULT;
        }
        try (Arena arena = Arena.ofConfined()) {
            long address = times.length == 0
                    ? 0
                    : arena.allocateFrom(ValueLayout.JAVA_BYTE, times).address();
            return within(
                    request,
                    path,
                    (flags & AT_SYMLINK_NOFOLLOW) == 0 ? 0 : Linux.O_NOFOLLOW,
                    file -> Linux.call(Syscall.UTIMENSAT, Linux.AT_FDCWD, file, address, 0));
        }
    }

    /** @param change takes the address of a path to the very file that was checked */
    private long within(Request request, String path, int flags, java.util.function.LongUnaryOperator change)
            throws IOException {
        long descriptor = Linux.open(path, StandardCharsets.ISO_8859_1, Linux.O_PATH | flags);
        if (descriptor < 0) {
            return descriptor;
        }
        try (PinnedFile file = new PinnedFile(descriptor);
                Arena arena = Arena.ofConfined()) {
            return writable.stream().anyMatch(file.location()::startsWith)
                            && request.isWaiting().getAsBoolean()
                    ? change.applyAsLong(
                            arena.allocateFrom(file.handle().toString()).address())
                    : -Linux.EPERM;
        }
    }

    /** The caller's path as Loam must spell it, one character to a byte. */
    private static String path(Request request, int directory, long address, int flags) throws IOException {
        String text = new String(read(request, address, LONGEST_PATH), StandardCharsets.ISO_8859_1);
        if (text.indexOf(0) < 0) {
            throw new IOException("The path has no end");
        }
        String given = text.substring(0, text.indexOf(0));
        if (given.isEmpty()) {
            return (flags & AT_EMPTY_PATH) == 0 ? "" : descriptor(request, directory);
        }
        return given.startsWith("/")
                ? OWN_DESCRIPTORS.matcher(given).replaceFirst("/proc/" + request.thread() + "/fd/")
                : descriptor(request, directory) + "/" + given;
    }

    private static String descriptor(Request request, int number) {
        return "/proc/" + request.thread() + (number == Linux.AT_FDCWD ? "/cwd" : "/fd/" + number);
    }

    /** Fewer bytes where its memory ends sooner. */
    private static byte[] read(Request request, long address, int size) throws IOException {
        long memory = Linux.open("/proc/" + request.thread() + "/mem", StandardCharsets.US_ASCII, 0);
        if (memory < 0) {
            throw new IOException(Linux.describe(-memory));
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocate(size);
            return bytes.asSlice(0, Linux.require(Syscall.PREAD64, memory, bytes.address(), size, address))
                    .toArray(ValueLayout.JAVA_BYTE);
        } finally {
            Linux.close(memory);
        }
    }
}
