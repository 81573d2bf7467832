package dev.loam.kube.state;

import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;

/**
 * A state's passphrases, kept for a destroy that comes after their Secret was pruned. They are in the operator's namespace,
 * encrypted with a random key that is beside the state, so neither namespace alone reveals them.
 */
public final class SparePassphrases {
    private static final String NAME = "passphrase";
    private static final int KEY_LENGTH = 32;

    private final Site site;
    private final SideObjects beside;
    private final SideObjects refuge;

    SparePassphrases(Site site) {
        this.site = site;
        this.beside = SideObjects.beside(site);
        this.refuge = SideObjects.inRefuge(site);
    }

    /** Keeps those that the state was opened with, in place of any earlier ones. */
    public void keep() {
        Passphrases passphrases = site.spec().passphrases();
        SecretKey key = key().orElseGet(this::newKey);
        beside.drawer().shelf().changeMetadata(name(beside), object -> object.withProtection(true));
        refuge.store(
                Part.SPARE, NAME, AesGcm.encrypt(key, Json.bytes(passphrases.toSecret())), UnaryOperator.identity());
    }

    public Optional<Passphrases> recall() {
        return key().flatMap(key -> load(refuge).flatMap(encrypted -> AesGcm.decrypt(key, encrypted)))
                .map(json -> Passphrases.from(Json.parse(json)
                        .propertyStream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, entry -> entry.getValue().asText()))));
    }

    /** The key goes last, since it is what says that there is something to discard. */
    public void discard() {
        refuge.delete(name(refuge));
        beside.delete(name(beside));
    }

    private Optional<SecretKey> key() {
        return load(beside).filter(bytes -> bytes.length == KEY_LENGTH).map(bytes -> new SecretKeySpec(bytes, "AES"));
    }

    private SecretKey newKey() {
        byte[] bytes = DerivedKeys.randomBytes(KEY_LENGTH);
        beside.store(Part.SPARE, NAME, bytes, UnaryOperator.identity());
        return new SecretKeySpec(bytes, "AES");
    }

    private static Optional<byte[]> load(SideObjects place) {
        return place.load(name(place)).map(SideObjects.Loaded::payload);
    }

    private static String name(SideObjects place) {
        return place.drawer().name(Part.SPARE, NAME);
    }
}
