package dev.loam.kube.source;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.install.FileTree;
import dev.loam.engine.install.InstallException;
import dev.loam.engine.install.Limits;
import dev.loam.engine.install.TreePath;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** All the files of one revision of a Stack, those from Secrets too, and the place of the root module among them. Immutable. */
public final class SourceFiles {
    private static final int FORMAT = 1;
    private static final String ORIGIN = "the stored source";

    private final FileTree tree;
    private final String rootPath;

    SourceFiles(FileTree tree, String rootPath) {
        this.tree = tree;
        this.rootPath = rootPath;
    }

    /** Empty for the top of the source. */
    public String rootPath() {
        return rootPath;
    }

    /** Changes with any file, so with the Secrets in {@code filesFrom}: do not show it. */
    public String digest() {
        return tree.digest() + ":" + rootPath;
    }

    /** Without what a destroy cannot need: see {@link Excerpt}. */
    public SourceFiles excerpt(String inputs) {
        return new SourceFiles(Excerpt.of(tree, rootPath, inputs), rootPath);
    }

    FileTree tree() {
        return tree;
    }

    /** Compressed. */
    public byte[] toBytes() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeByte(FORMAT);
            out.writeUTF(rootPath);
            out.write(tree.toBytes());
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return bytes.toByteArray();
    }

    /** Throws a {@link DiagnosticException} if the bytes are damaged. */
    public static SourceFiles fromBytes(byte[] bytes) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            if (in.readByte() != FORMAT) {
                throw new IOException("it was written by a later version");
            }
            String rootPath = TreePath.clean(in.readUTF(), ORIGIN);
            return new SourceFiles(FileTree.fromBytes(in.readAllBytes(), ORIGIN, Limits.DEFAULT), rootPath);
        } catch (IOException damaged) {
            throw Diagnostic.error("Cannot read " + ORIGIN, InstallException.reason(damaged))
                    .exception();
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SourceFiles files && digest().equals(files.digest());
    }

    @Override
    public int hashCode() {
        return digest().hashCode();
    }
}
