package dev.loam.engine.process;

import java.io.IOException;
import java.lang.foreign.*;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Starts one process from a thread that restricts itself and then ends. Any thread started from that one would inherit the
 * restriction. So it uses no {@code ProcessBuilder}, which may start a reaper, and wakes no virtual thread, which may start a
 * carrier; and it loads no class of ours once it cannot read them.
 */
final class RestrictedLaunch {
    static final String NEWEST_FUNCTION = "posix_spawn_file_actions_addclosefrom_np";

    private static final int PR_SET_NO_NEW_PRIVS = 38;
    private static final int CAPABILITY_VERSION_3 = 0x20080522;
    private static final int SET_MODE_FILTER = 1;
    private static final int IN_A_TABLE_OF_ITS_OWN = 2;
    /** A listener, and no slowing of the child against speculation, which older kernels would add. */
    private static final int FILTER_FLAGS = 8 | 4;

    private static final int NEW_SESSION_WITH_DEFAULT_SIGNALS = 0x80 | 0x08 | 0x04;
    /** More than any of the C library's opaque structures needs. */
    private static final int STRUCTURE_WORDS = 128;

    private final Spawner.Launch launch;
    private final Landlock ruleset;
    private final int abi;
    private final long output;
    private final BlockingQueue<Long> listener = new ArrayBlockingQueue<>(2);
    private long pid;
    private @Nullable Exception failure;

    RestrictedLaunch(Spawner.Launch launch, Landlock ruleset, int abi, long output) {
        this.launch = launch;
        this.ruleset = ruleset;
        this.abi = abi;
        this.output = output;
    }

    /** The filter's listener, which must be served before the launch can finish; negative if there will be none. For a platform thread. */
    long awaitListener() throws InterruptedException {
        return listener.take();
    }

    /** Returns the process id. For a platform thread. */
    long perform() throws IOException, InterruptedException {
        Thread.ofPlatform()
                .daemon()
                .name("restricted-launch")
                .start(this::launchFromThisThread)
                .join();
        if (pid == 0) {
            throw new IOException(
                    "Cannot run %s: %s"
                            .formatted(
                                    launch.command().getFirst(),
                                    failure == null ? "unknown cause" : failure.getMessage()),
                    failure);
        }
        return pid;
    }

    private void launchFromThisThread() {
        try (Arena arena = Arena.ofConfined()) {
            long actions =
                    arena.allocate(ValueLayout.JAVA_LONG, STRUCTURE_WORDS).address();
            Linux.require("posix_spawn_file_actions_init", actions);
            try {
                Linux.require("posix_spawn_file_actions_adddup2", actions, output, 1);
                Linux.require("posix_spawn_file_actions_adddup2", actions, output, 2);
                Linux.require(
                        "posix_spawn_file_actions_addopen",
                        actions,
                        0,
                        arena.allocateFrom("/dev/null").address(),
                        0,
                        0);
                Linux.require(
                        "posix_spawn_file_actions_addchdir_np",
                        actions,
                        arena.allocateFrom(launch.context().workingDirectory().toString())
                                .address());
                Linux.require(NEWEST_FUNCTION, actions, 3);
                pid = spawn(arena, actions);
            } finally {
                var _ = Linux.invoke("posix_spawn_file_actions_destroy", actions);
            }
        } catch (IOException | RuntimeException problem) {
            failure = problem;
        } finally {
            listener.add(-1L);
        }
    }

    private long spawn(Arena arena, long actions) throws IOException {
        long attributes = attributes(arena);
        long program = arena.allocateFrom(launch.command().getFirst()).address();
        long arguments = strings(arena, launch.command());
        long environment = strings(
                arena,
                launch.context().environment().entrySet().stream()
                        .map(variable -> variable.getKey() + "=" + variable.getValue())
                        .toList());
        MemorySegment started = arena.allocate(ValueLayout.JAVA_INT);
        restrictThisThread(arena);
        Linux.require("posix_spawn", started.address(), program, actions, attributes, arguments, environment);
        return started.get(ValueLayout.JAVA_INT, 0);
    }

    private void restrictThisThread(Arena arena) throws IOException {
        long[] filter = SyscallFilter.program(abi, (int) Linux.call(Syscall.GETTID));
        MemorySegment header = arena.allocateFrom(
                ValueLayout.JAVA_LONG,
                filter.length,
                arena.allocateFrom(ValueLayout.JAVA_LONG, filter).address());
        Linux.require(Syscall.PRCTL, PR_SET_NO_NEW_PRIVS, 1);
        Linux.require(
                Syscall.CAPSET,
                arena.allocateFrom(ValueLayout.JAVA_INT, CAPABILITY_VERSION_3, 0)
                        .address(),
                arena.allocate(ValueLayout.JAVA_INT, 6).address());
        long notices = Linux.require(Syscall.SECCOMP, SET_MODE_FILTER, FILTER_FLAGS, header.address());
        listener.add(notices);
        ruleset.restrictThisThread();
        // With a copy of the listener, a child whose Loam is killed would wait for ever for its first answer, and hold
        // all of Loam's files.
        Linux.require(Syscall.CLOSE_RANGE, notices, notices, IN_A_TABLE_OF_ITS_OWN);
    }

    private static long attributes(Arena arena) throws IOException {
        long attributes = arena.allocate(ValueLayout.JAVA_LONG, STRUCTURE_WORDS).address();
        MemorySegment signals = arena.allocate(ValueLayout.JAVA_LONG, STRUCTURE_WORDS);
        Linux.require("posix_spawnattr_init", attributes);
        Linux.require("posix_spawnattr_setsigmask", attributes, signals.address());
        Linux.require("sigfillset", signals.address());
        Linux.require("posix_spawnattr_setsigdefault", attributes, signals.address());
        Linux.require("posix_spawnattr_setflags", attributes, NEW_SESSION_WITH_DEFAULT_SIGNALS);
        return attributes;
    }

    private static long strings(Arena arena, List<String> strings) {
        long[] addresses = strings.stream()
                .mapToLong(text -> arena.allocateFrom(text).address())
                .toArray();
        return arena.allocateFrom(ValueLayout.JAVA_LONG, Arrays.copyOf(addresses, addresses.length + 1))
                .address();
    }
}
