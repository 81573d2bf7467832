package dev.loam.kube.state;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * @param current encrypts all that is written; without one, all is written in the clear
 * @param previous is also tried for reading
 */
public record Passphrases(Optional<String> current, Optional<String> previous) {
    public static final Passphrases NONE = new Passphrases(Optional.empty(), Optional.empty());

    public static Passphrases of(String current) {
        return new Passphrases(Optional.of(current), Optional.empty());
    }

    /** Reads the keys {@code passphrase} and {@code previous} of a Secret's decoded data. */
    public static Passphrases from(Map<String, String> secret) {
        return new Passphrases(
                Optional.ofNullable(secret.get("passphrase")), Optional.ofNullable(secret.get("previous")));
    }

    Map<String, String> toSecret() {
        Map<String, String> secret = new HashMap<>();
        current.ifPresent(text -> secret.put("passphrase", text));
        previous.ifPresent(text -> secret.put("previous", text));
        return secret;
    }

    @Override
    public String toString() {
        return "Passphrases[hidden]";
    }
}
