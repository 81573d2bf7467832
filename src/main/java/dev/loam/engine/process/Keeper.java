package dev.loam.engine.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A shell that outlives Loam by a moment. When its input ends, however Loam did, it kills the process groups that it was
 * told to watch and removes the children's temporary folders.
 */
final class Keeper {
    private static final String SCRIPT = """
            trap '' HUP INT TERM PIPE
            watched=' '
            forget() { case $watched in *" $1 "*) watched="${watched%% $1 *} ${watched#* $1 }";; esac; }
            while read -r order group; do
              case $order in
                watch) watched="$watched$group ";;
                forget) forget "$group";;
                probe) kill -s 0 -- "-$group" || forget "$group";;
                kill) kill -s KILL -- "-$group";;
                answer) echo;;
              esac
            done
            for group in $watched; do kill -s KILL -- "-$group" || kill -s KILL "$group"; done
            PATH=/usr/bin:/bin rm -rf -- "$0"
            """;
    /** A socket's path must stay under 108 bytes. */
    private static final int LONGEST_TEMPORARY_ROOT = 50;

    private static @Nullable Keeper current;

    private final Path temporaryRoot;
    private final Process shell;
    private final AtomicLong folders = new AtomicLong();

    private Keeper() throws IOException {
        String usual = System.getProperty("java.io.tmpdir");
        temporaryRoot = Files.createTempDirectory(
                        Path.of(usual.length() > LONGEST_TEMPORARY_ROOT ? "/tmp" : usual), "loam")
                .toRealPath();
        shell = DirectSpawner.inNewSession(List.of("/bin/sh", "-c", SCRIPT, temporaryRoot.toString()))
                .directory(new java.io.File("/"))
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    static synchronized Keeper get() throws IOException {
        if (current == null || !current.shell.isAlive()) {
            current = new Keeper();
        }
        return current;
    }

    Path newTemporaryFolder() throws IOException {
        return Files.createDirectories(temporaryRoot.resolve(Long.toString(folders.incrementAndGet())));
    }

    void watch(long group) {
        send("watch " + group + "\n");
    }

    void forget(long group) {
        send("forget " + group + "\n");
    }

    /** The id of an empty group may come to stand for a stranger's. */
    void forgetIfEmpty(long group) {
        send("probe " + group + "\n");
    }

    /** Returns when each of the watched and the other groups has been sent its signal. */
    static void end(Set<Long> watched, Set<Long> others) {
        StringBuilder orders = new StringBuilder();
        watched.forEach(group -> orders.append("kill " + group + "\nforget " + group + "\n"));
        others.forEach(group -> orders.append("kill " + group + "\n"));
        try {
            get().sendAndWait(orders + "answer\n");
        } catch (IOException failure) {
            throw new UncheckedIOException("Could not end the run's processes", failure);
        }
    }

    private synchronized void sendAndWait(String orders) throws IOException {
        send(orders);
        if (shell.getInputStream().read() < 0) {
            throw new IOException("The shell that ends them was killed");
        }
    }

    private synchronized void send(String orders) {
        try {
            shell.getOutputStream().write(orders.getBytes(StandardCharsets.US_ASCII));
            shell.getOutputStream().flush();
        } catch (IOException killed) {
            shell.destroyForcibly();
        }
    }
}
