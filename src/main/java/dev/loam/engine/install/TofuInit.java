package dev.loam.engine.install;

import dev.loam.engine.config.Version;
import dev.loam.engine.config.VersionConstraint;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import dev.loam.engine.value.ValueJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What {@code tofu init} left in a local folder, which the local command uses rather than fetch it again. */
public record TofuInit(Path workingDirectory) {
    /** For an upgrade, which must not stop at the versions that tofu chose. */
    public void forgetModules() {
        try {
            Files.deleteIfExists(manifest());
        } catch (IOException failure) {
            throw new InstallException("Cannot upgrade modules", InstallException.reason(failure));
        }
    }

    /** Its directory, if tofu installed this very call. */
    Optional<String> module(String key, ModuleAddress address, Optional<String> constraint) throws IOException {
        return records().stream()
                .filter(record -> field(record, "Key").equals(key) && isAt(record, address))
                .filter(record -> constraint
                        .map(text -> Version.tryParse(field(record, "Version"))
                                .filter(VersionConstraint.ofModule(text)::allows)
                                .isPresent())
                        .orElse(true))
                .map(record -> field(record, "Dir"))
                .filter(directory -> !directory.isEmpty() && Files.isDirectory(workingDirectory.resolve(directory)))
                .findFirst();
    }

    /** Before other files take the module's place, so that tofu does not take them for the ones that it installed. */
    void forgetModule(String key) throws IOException {
        List<Value> records = records();
        List<Value> others = records.stream()
                .filter(record -> !(field(record, "Key") + ".").startsWith(key + "."))
                .toList();
        if (others.size() < records.size()) {
            Files.writeString(
                    manifest(), ValueJson.encodeUntyped(Value.object(Map.of("Modules", Value.tuple(others)))));
        }
    }

    /** In the layout of a mirror. */
    Path providers() {
        return workingDirectory.resolve(".terraform/providers");
    }

    private Path manifest() {
        return workingDirectory.resolve(ModuleInstaller.DIRECTORY).resolve("modules.json");
    }

    private List<Value> records() throws IOException {
        try {
            return Files.isRegularFile(manifest())
                            && ValueJson.decodeUntyped(Files.readString(manifest())) instanceof Mapping document
                            && document.entries().get("Modules") instanceof Sequence records
                    ? records.elements()
                    : List.of();
        } catch (ValueException damaged) {
            return List.of();
        }
    }

    private static boolean isAt(Value record, ModuleAddress address) {
        try {
            return ModuleAddress.parse(field(record, "Source")).equals(address);
        } catch (DiagnosticException otherKind) {
            return false;
        }
    }

    private static String field(Value record, String name) {
        return record instanceof Mapping fields && fields.entries().get(name) instanceof StringValue(String text)
                ? text
                : "";
    }
}
