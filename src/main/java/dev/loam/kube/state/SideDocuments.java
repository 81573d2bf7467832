package dev.loam.kube.state;

import java.util.Optional;

/**
 * Named blobs of any size beside a state: in Secrets, compressed, encrypted when the state is, and protected like it.
 * They need no lock, and each write is atomic. A name is up to 30 lower-case letters, digits and dashes.
 */
public final class SideDocuments {
    SideDocuments() {}

    /** One API call for a document of up to 1 MiB, compressed. Empty if it is missing or only reserved. */
    public Optional<byte[]> read(String name) {
        throw new UnsupportedOperationException();
    }

    /** Returns false, having stored nothing, if the document is new and the namespace is terminating. */
    public boolean write(String name, byte[] content) {
        throw new UnsupportedOperationException();
    }

    /** Makes sure that the document can be written even in a terminating namespace. Writing no bytes keeps it so. */
    public void reserve(String name) {
        throw new UnsupportedOperationException();
    }

    public void delete(String name) {
        throw new UnsupportedOperationException();
    }
}
