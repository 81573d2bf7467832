package dev.loam.kube.state;

import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Named blobs of any size beside a state: in Secrets, compressed, encrypted when the state is, and protected like it.
 * They need no lock, and each write is atomic. A name is up to 30 lower-case letters, digits and dashes.
 */
public final class SideDocuments {
    private static final Pattern NAME = Pattern.compile("[a-z0-9-]{0,29}[a-z0-9]");

    private final Site site;
    private final SideObjects objects;
    private final Runnable beforeChange;

    SideDocuments(Site site, Runnable beforeChange) {
        this.beforeChange = beforeChange;
        this.site = site;
        this.objects = SideObjects.beside(site);
    }

    /** One API call for a document of up to 1 MiB, compressed. Empty if it is missing or only reserved. */
    public Optional<byte[]> read(String name) {
        return objects.load(objectName(name)).map(this::open).filter(content -> content.length > 0);
    }

    /** Returns false, having stored nothing, if the document is new and the namespace is terminating. */
    public boolean write(String name, byte[] content) {
        beforeChange.run();
        try {
            objects.store(Part.DOCUMENT, checked(name), site.sealer().seal(content), UnaryOperator.identity());
            return true;
        } catch (StateException.Unavailable failure) {
            if (!failure.namespaceClosed()) {
                throw failure;
            }
            return false;
        }
    }

    /** Makes sure that the document can be written even in a terminating namespace. Writing no bytes keeps it so. */
    public void reserve(String name) {
        if (objects.drawer().shelf().getMetadata(objectName(name)).isEmpty()) {
            write(name, new byte[0]);
        }
    }

    public void delete(String name) {
        beforeChange.run();
        objects.delete(objectName(name));
    }

    private byte[] open(SideObjects.Loaded loaded) {
        Sealer.Opened opened = site.sealer().open(loaded.payload());
        if (site.isOwner()) {
            objects.reseal(Part.DOCUMENT, loaded, opened);
        }
        return opened.content();
    }

    private String objectName(String name) {
        return objects.drawer().name(Part.DOCUMENT, checked(name));
    }

    private static String checked(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("Not the name of a document: " + name);
        }
        return name;
    }
}
