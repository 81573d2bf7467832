package dev.loam.engine.install;

import dev.loam.engine.diagnostic.Cancellation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** Unpacks a provider as plain, read-only programs. Unlike a source, it is too large to hold in memory. */
final class ProviderZip {
    private ProviderZip() {}

    static void unpack(Path zip, Path directory, String name, Limits limits, Cancellation cancellation) {
        try (ZipFile archive = Zips.open(zip, name)) {
            List<ZipArchiveEntry> entries = Collections.list(archive.getEntries());
            limits.checkFiles(name, entries.size());
            long left = limits.providerSize();
            for (ZipArchiveEntry entry : entries) {
                cancellation.check();
                Path target = directory.resolve(TreePath.clean(entry.getName(), name));
                if (entry.getSize() > left) {
                    throw Limits.tooLarge(name, limits.providerSize());
                }
                if (!entry.isDirectory()) {
                    left -= write(
                            LimitedStream.of(
                                    archive.getInputStream(entry),
                                    left,
                                    () -> Limits.tooLarge(name, limits.providerSize())),
                            target);
                }
            }
        } catch (IOException | IllegalArgumentException failure) {
            throw new InstallException("Cannot unpack provider", name + ": " + InstallException.reason(failure));
        }
    }

    private static long write(InputStream content, Path target) throws IOException {
        Files.createDirectories(Objects.requireNonNull(target.getParent()));
        try (content;
                FileChannel file = FileChannel.open(target, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            long size = content.transferTo(Channels.newOutputStream(file));
            // Nothing reads the package again to check it, so it must be whole before it gets its name.
            file.force(false);
            Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("r-xr-xr-x"));
            return size;
        }
    }
}
