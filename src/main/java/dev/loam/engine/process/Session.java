package dev.loam.engine.process;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A child and all that it starts. None of them can leave its session, and each process group in it is noted before it
 * exists. A signal to a group reaches its members at one instant, so no process escapes by forking.
 */
final class Session {
    private static final int SIGKILL = 9;
    private static final int WNOHANG = 1;
    private static final int ESRCH = 3;
    private static final int GROUPS_BEFORE_PRUNING = 32;

    private final Keeper keeper;
    private final Set<Long> groups = new HashSet<>();
    private volatile long id;
    private boolean ending;

    Session(Keeper keeper) {
        this.keeper = keeper;
    }

    long id() {
        return id;
    }

    /** The launch itself makes the session. Later callers are told that they succeeded, and stay where they are. */
    synchronized long begin(long process) {
        if (id != 0) {
            return 0;
        }
        id = process;
        note(process);
        return Supervisor.PROCEED;
    }

    synchronized long regroup(long caller, long process, long wanted) throws IOException {
        long group = wanted != 0 ? wanted : process != 0 ? process : processOf(caller);
        if (ending || !(groups.contains(group) || sessionOf(group) == id)) {
            return -Linux.EPERM;
        }
        if (groups.size() >= GROUPS_BEFORE_PRUNING) {
            for (long old : List.copyOf(groups)) {
                if (sessionOf(old) != id && (isReused(old) || Linux.call(Syscall.KILL, -old, 0) < 0)) {
                    groups.remove(old);
                    keeper.forget(old);
                }
            }
        }
        note(group);
        return Supervisor.PROCEED;
    }

    /** @param target as {@code kill} takes it: a process, zero for the caller's group, or minus a group */
    synchronized boolean holds(long target) {
        return target >= 0 ? target == 0 || sessionOf(target) == id : groups.contains(-target) && !isReused(-target);
    }

    long refusalFor(long target) {
        return target > 0 && sessionOf(target) < 0 ? -ESRCH : -Linux.EPERM;
    }

    synchronized void kill() {
        ending = true;
        groups.stream().filter(group -> !isReused(group)).forEach(group -> Linux.call(Syscall.KILL, -group, SIGKILL));
    }

    /** As a container's first process, Loam inherits the orphans, and the JVM would leave them as zombies. */
    synchronized void reapOrphans(boolean waiting) {
        for (long group : groups) {
            long reaped = isReused(group) ? 0 : 1;
            while (reaped > 0) {
                reaped = Linux.call(Syscall.WAIT4, -group, 0, waiting ? 0 : WNOHANG, 0);
            }
        }
    }

    synchronized void forget() {
        groups.forEach(keeper::forget);
        groups.clear();
    }

    private void note(long group) {
        if (groups.add(group)) {
            keeper.watch(group);
        }
    }

    private boolean isReused(long group) {
        long session = sessionOf(group);
        return session >= 0 && session != id;
    }

    private static long sessionOf(long process) {
        return Linux.call(Syscall.GETSID, process);
    }

    private static long processOf(long thread) throws IOException {
        return Files.readAllLines(Path.of("/proc/" + thread + "/status"), StandardCharsets.ISO_8859_1).stream()
                .filter(line -> line.startsWith("Tgid:"))
                .mapToLong(
                        line -> Long.parseLong(line.substring("Tgid:".length()).strip()))
                .findFirst()
                .orElseThrow(() -> new IOException("The thread has ended"));
    }
}
