package dev.loam.cli.local;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loam.cli.UserEnvironment;
import dev.loam.engine.config.Backend;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.run.Run;
import dev.loam.engine.value.NullValue;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Finds the state file that tofu would use in a folder, and refuses where tofu would use none. */
final class StateLocation {
    private static final String DEFAULT_WORKSPACE = "default";
    private static final String FILE = "terraform.tfstate";
    private static final String CURE =
            "Run it as a Stack, or name a state file with --state; 'tofu state pull' makes one.";

    private final Path directory;

    StateLocation(Path directory) {
        this.directory = directory;
    }

    Path tofuData() {
        return directory.resolve(UserEnvironment.get("TF_DATA_DIR").orElse(".terraform"));
    }

    String workspace() {
        String name = UserEnvironment.get("TF_WORKSPACE").orElseGet(this::selectedWorkspace);
        if (name.contains("/") || name.equals(".") || name.equals("..")) {
            throw Diagnostic.error("Invalid workspace", "\"" + name + "\" cannot be the name of a workspace.")
                    .exception();
        }
        return name;
    }

    Path file(Run run, Optional<Path> given) {
        if (run.encryption().isPresent() || UserEnvironment.get("TF_ENCRYPTION").isPresent()) {
            Diagnostic refusal = Diagnostic.error(
                    "The local commands do not encrypt state",
                    "An encryption block or TF_ENCRYPTION asks for an encrypted state, and this command would write a plain one. Use tofu here, or a Stack with spec.state.encryption.");
            throw run.encryption().map(refusal::at).orElse(refusal).exception();
        }
        Path file = directory.resolve(given.orElseGet(() -> ofBackend(run.backend())));
        try {
            Files.createDirectories(file.getParent());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return file;
    }

    private Path ofBackend(Optional<Backend> backend) {
        if (backend.isPresent() && !backend.get().type().equals("local")) {
            throw Diagnostic.error(
                            backend.get().range(),
                            "The state is in another backend",
                            "The local commands keep state in a file, and would start from nothing beside this \"%s\" backend. %s"
                                    .formatted(backend.get().type(), CURE))
                    .exception();
        }
        return workspace().equals(DEFAULT_WORKSPACE)
                ? Path.of(setting(backend, "path", FILE))
                : Path.of(setting(backend, "workspace_dir", FILE + ".d"), workspace(), FILE);
    }

    /** {@code tofu init} records the backend that it used, with what {@code -backend-config} added. */
    private String setting(Optional<Backend> backend, String name, String otherwise) {
        Optional<Value> written = backend.map(block -> block.arguments().get(name));
        if (written.isPresent() && !(written.get() instanceof StringValue || written.get() instanceof NullValue)) {
            throw Diagnostic.error(
                            backend.orElseThrow().range(),
                            "The state's place is not known",
                            "The backend's " + name + " must be a constant string. " + CURE)
                    .exception();
        }
        String declared = written.orElse(null) instanceof StringValue(String text) ? text : otherwise;
        Path record = tofuData().resolve(FILE);
        if (!Files.exists(record)) {
            return declared;
        }
        JsonNode initialised = TofuFiles.json(record).path("backend");
        boolean agrees = initialised.path("type").asText().equals("local")
                && initialised.path("config").path(name).asText(otherwise).equals(declared);
        if (initialised.has("type") && !agrees) {
            throw Diagnostic.error(
                            "The state may be elsewhere",
                            "%s shows that tofu keeps this folder's state in another place than %s. %s"
                                    .formatted(record, declared, CURE))
                    .exception();
        }
        return declared;
    }

    private String selectedWorkspace() {
        try {
            Path selection = tofuData().resolve("environment");
            String name = Files.exists(selection) ? Files.readString(selection).strip() : "";
            return name.isEmpty() ? DEFAULT_WORKSPACE : name;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
