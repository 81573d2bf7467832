package dev.loam.testing;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;

/** Packs text by path. Text that starts with {@code "-> "} makes a symbolic link, and {@code "#!"} a program. */
public final class Archives {
    public static final String LINK = "-> ";

    private Archives() {}

    public static byte[] tarGz(Map<String, String> files) {
        return tar("gz", files);
    }

    /** @param compression gz, bzip2 or xz */
    public static byte[] tar(String compression, Map<String, String> files) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream packed = new CompressorStreamFactory().createCompressorOutputStream(compression, bytes);
                TarArchiveOutputStream tar = new TarArchiveOutputStream(packed, "UTF-8")) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            for (var file : new TreeMap<>(files).entrySet()) {
                boolean link = file.getValue().startsWith(LINK);
                byte[] content = link ? new byte[0] : file.getValue().getBytes(StandardCharsets.UTF_8);
                TarArchiveEntry entry = new TarArchiveEntry(
                        file.getKey(), link ? TarConstants.LF_SYMLINK : TarConstants.LF_NORMAL, true);
                entry.setLinkName(link ? file.getValue().substring(LINK.length()) : "");
                entry.setMode(mode(file.getValue()));
                entry.setSize(content.length);
                tar.putArchiveEntry(entry);
                tar.write(content);
                tar.closeArchiveEntry();
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return bytes.toByteArray();
    }

    public static byte[] zip(Map<String, String> files) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(bytes)) {
            for (var file : new TreeMap<>(files).entrySet()) {
                add(
                        zip,
                        file.getKey(),
                        mode(file.getValue()),
                        file.getValue().replaceFirst("^" + LINK, "").getBytes(StandardCharsets.UTF_8));
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return bytes.toByteArray();
    }

    /** The package of a real provider from the test mirror, uncompressed to save time. */
    public static byte[] provider(String type) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Stream<Path> files = Files.walk(
                        Tools.MIRROR.resolve("registry.opentofu.org/hashicorp").resolve(type),
                        java.nio.file.FileVisitOption.FOLLOW_LINKS);
                ZipArchiveOutputStream zip = new ZipArchiveOutputStream(bytes)) {
            zip.setLevel(0);
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                add(zip, file.getFileName().toString(), 0100755, Files.readAllBytes(file));
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return bytes.toByteArray();
    }

    /** In hex. */
    public static String digest(String algorithm, byte[] content) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance(algorithm).digest(content));
        } catch (NoSuchAlgorithmException failure) {
            throw new IllegalArgumentException(failure);
        }
    }

    private static void add(ZipArchiveOutputStream zip, String name, int mode, byte[] content) throws IOException {
        ZipArchiveEntry entry = new ZipArchiveEntry(name);
        entry.setUnixMode(mode);
        zip.putArchiveEntry(entry);
        zip.write(content);
        zip.closeArchiveEntry();
    }

    private static int mode(String text) {
        return text.startsWith(LINK) ? 0120777 : text.startsWith("#!") ? 0100755 : 0100644;
    }
}
