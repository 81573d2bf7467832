package dev.loam.engine.state;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A file under a POSIX record lock that stays held while the file is replaced by renaming: the successor is locked
 * before it takes the name. Closing any descriptor of a file drops such a lock, so all access goes through here.
 */
final class LockedFile implements Closeable {
    private static final Set<Path> HELD_BY_THIS_PROCESS = ConcurrentHashMap.newKeySet();
    private static final int MOST_REPLACED_KEPT = 32;
    private static final byte[] REPLACED_NOTICE =
            "\nThis file was replaced while it was locked. Open it again.\n".getBytes(StandardCharsets.UTF_8);

    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private final Path file;
    private final Deque<FileChannel> replaced = new ArrayDeque<>();
    private FileChannel channel;

    private LockedFile(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    /** Makes the file if it is missing. Empty if another holds the lock. */
    static Optional<LockedFile> tryLock(Path name) throws IOException {
        if (!Files.exists(name)) {
            FileChannel.open(name, CREATE, WRITE).close();
        }
        Path file = name.toRealPath();
        if (!HELD_BY_THIS_PROCESS.add(file)) {
            return Optional.empty();
        }
        boolean held = false;
        FileChannel channel = null;
        try {
            Object identity = identity(file);
            channel = FileChannel.open(file, READ, WRITE);
            held = channel.tryLock() != null && identity.equals(identity(file));
            return held ? Optional.of(new LockedFile(file, channel)) : Optional.empty();
        } finally {
            if (!held) {
                HELD_BY_THIS_PROCESS.remove(file);
                if (channel != null) {
                    channel.close();
                }
            }
        }
    }

    synchronized byte[] read() throws IOException {
        return Channels.newInputStream(channel.position(0)).readAllBytes();
    }

    /** Atomically, and only if there is any content. */
    synchronized void copyTo(Path target) throws IOException {
        if (channel.size() > 0) {
            install(out -> out.write(read()), target).close();
        }
    }

    synchronized void replace(Content content) throws IOException {
        boolean hasOtherNames =
                Files.exists(file) && !Files.getAttribute(file, "unix:nlink").equals(1);
        FileChannel old = channel;
        channel = install(content, file);
        if (hasOtherNames) {
            old.close();
        } else {
            replaced.add(old);
        }
        try (FileChannel folder = FileChannel.open(Objects.requireNonNull(file.getParent()), READ)) {
            folder.force(true);
        }
        spoilReplaced(MOST_REPLACED_KEPT);
    }

    @Override
    public synchronized void close() throws IOException {
        if (!channel.isOpen()) {
            return;
        }
        try {
            if (channel.size() == 0) {
                Files.deleteIfExists(file);
            }
            spoilReplaced(0);
        } finally {
            HELD_BY_THIS_PROCESS.remove(file);
            channel.close();
        }
    }

    /**
     * A tofu that waits for the lock keeps the file that it opened first, and would plan from that old state and write
     * where no name leads. So a replaced file stays locked until it is made unreadable, which is put off for the sake
     * of those who are reading it without a lock.
     */
    private void spoilReplaced(int keep) {
        while (replaced.size() > keep) {
            try (FileChannel old = replaced.remove()) {
                old.write(ByteBuffer.wrap(REPLACED_NOTICE), old.size());
            } catch (IOException _) {
                // The state itself is stored.
            }
        }
    }

    private FileChannel install(Content content, Path target) throws IOException {
        Path temporary = target.resolveSibling("." + target.getFileName() + ".tmp");
        Files.deleteIfExists(temporary);
        FileChannel successor = FileChannel.open(temporary, CREATE_NEW, READ, WRITE);
        try {
            if (Files.exists(file)) {
                Files.setPosixFilePermissions(temporary, Files.getPosixFilePermissions(file));
            }
            successor.lock();
            OutputStream out = new BufferedOutputStream(Channels.newOutputStream(successor));
            content.writeTo(out);
            out.flush();
            successor.force(true);
            Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
            return successor;
        } catch (IOException failure) {
            successor.close();
            Files.deleteIfExists(temporary);
            throw failure;
        }
    }

    private static Object identity(Path file) throws IOException {
        return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    }
}
