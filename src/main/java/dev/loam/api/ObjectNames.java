package dev.loam.api;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.value.Text;
import java.util.regex.Pattern;

/**
 * A name becomes part of a request's path, where a slash could lead out of the namespace. The CRD checks those in a spec,
 * but others come from objects beside the state, which the Stack's team can edit.
 */
public final class ObjectNames {
    private static final int LONGEST = 253;
    private static final Pattern SUBDOMAIN =
            Pattern.compile("[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*");

    private ObjectNames() {}

    public static boolean isValid(String name) {
        return name.length() <= LONGEST && SUBDOMAIN.matcher(name).matches();
    }

    /** Throws a {@link DiagnosticException} unless it is valid. */
    public static String checked(String name) {
        if (!isValid(name)) {
            throw Diagnostic.error(
                            "Invalid name",
                            Text.quote(name) + " is not the name of an object in the Stack's namespace.")
                    .exception();
        }
        return name;
    }
}
