package dev.loam.engine.install;

import dev.loam.engine.diagnostic.Cancellation;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.tukaani.xz.XZInputStream;

/** The archives that a module or a Flux artifact may come in. */
enum ArchiveFormat {
    ZIP("zip"),
    TAR_GZIP("tar.gz tgz"),
    TAR_BZIP2("tar.bz2 tar.tbz2 tbz2"),
    TAR_XZ("tar.xz txz");

    private static final int XZ_MEMORY_IN_KIB = 128 << 10;
    private static final long TAR_BYTES_PER_ENTRY = 4096;

    private final String extensions;

    ArchiveFormat(String extensions) {
        this.extensions = extensions;
    }

    static Optional<ArchiveFormat> ofFileName(String name) {
        return Stream.of(values())
                .filter(format ->
                        Stream.of(format.extensions.split(" ")).anyMatch(extension -> name.endsWith("." + extension)))
                .findFirst();
    }

    FileTree read(Path archive, String origin, Limits limits, Cancellation cancellation) {
        return Reading.read(this, archive, origin, limits, cancellation);
    }

    /** Apart from the constants, so that parsing an address loads no archive library. */
    private record Reading(FileTree.Builder tree, String origin, Limits limits, Cancellation cancellation) {
        static FileTree read(
                ArchiveFormat format, Path archive, String origin, Limits limits, Cancellation cancellation) {
            Reading reading = new Reading(new FileTree.Builder(origin, limits), origin, limits, cancellation);
            try (InputStream packed = new BufferedInputStream(Files.newInputStream(archive))) {
                switch (format) {
                    case ZIP -> reading.zip(archive);
                    case TAR_GZIP -> reading.tar(new GZIPInputStream(packed));
                    case TAR_BZIP2 -> reading.tar(new BZip2CompressorInputStream(packed, true));
                    case TAR_XZ -> reading.tar(new XZInputStream(packed, XZ_MEMORY_IN_KIB));
                }
            } catch (IOException | IllegalArgumentException damaged) {
                throw new InstallException(
                        "Damaged archive",
                        origin + " is not a valid " + format.extensions.split(" ")[0] + " file: "
                                + InstallException.reason(damaged) + ".");
            }
            return reading.tree.build();
        }

        private void zip(Path archive) throws IOException {
            try (ZipFile zip = Zips.open(archive, origin)) {
                List<ZipArchiveEntry> entries = Collections.list(zip.getEntries());
                limits.checkFiles(origin, entries.size() / 2);
                for (ZipArchiveEntry entry : entries) {
                    cancellation.check();
                    if (!entry.isDirectory()) {
                        tree.checkRoomFor(entry.getSize());
                        try (InputStream content = zip.getInputStream(entry)) {
                            tree.add(
                                    entry.getName(),
                                    entry.isUnixSymlink() ? FileTree.Kind.LINK : kind(entry.getUnixMode()),
                                    content);
                        }
                    }
                }
            }
        }

        private void tar(InputStream unpacked) throws IOException {
            long limit = limits.sourceSize() + TAR_BYTES_PER_ENTRY * (limits.files() + 4);
            try (var tar = new TarArchiveInputStream(
                    LimitedStream.of(unpacked, limit, () -> Limits.tooLarge(origin, limits.sourceSize())), "UTF-8")) {
                for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                    cancellation.check();
                    if (entry.isSymbolicLink()) {
                        tree.add(
                                entry.getName(),
                                FileTree.Kind.LINK,
                                entry.getLinkName().getBytes(StandardCharsets.UTF_8));
                    } else if (entry.isLink()) {
                        tree.addHardLink(entry.getName(), entry.getLinkName());
                    } else if (entry.isBlockDevice() || entry.isCharacterDevice() || entry.isFIFO()) {
                        throw TreePath.invalid(entry.getName(), origin, "is a device or a pipe");
                    } else if (!entry.isDirectory()) {
                        tree.checkRoomFor(entry.getRealSize());
                        tree.add(entry.getName(), kind(entry.getMode()), tar);
                    }
                }
            }
        }

        private static FileTree.Kind kind(int mode) {
            return (mode & 0111) != 0 ? FileTree.Kind.EXECUTABLE : FileTree.Kind.FILE;
        }
    }
}
