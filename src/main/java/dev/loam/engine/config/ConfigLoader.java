package dev.loam.engine.config;

import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.files.Folder;
import dev.loam.engine.hcl.Limits;
import java.util.List;

/** Reads module trees. One serves the whole process, and keeps the files that it has parsed. */
public final class ConfigLoader {
    private final ParsedFiles parsed = new ParsedFiles();

    /**
     * @param environmentVariables these lose to the root's own tfvars files, as {@code TF_VAR_name} does
     * @param variables these win over those files
     */
    public record Request(
            Folder folder,
            String workspace,
            List<VariableInput> environmentVariables,
            List<VariableInput> variables,
            ModuleFetcher fetcher,
            Cancellation cancellation) {}

    public record Loaded(ModuleTree tree, RootVariables variables) {}

    /**
     * Throws a {@link DiagnosticException} with all errors; one from the fetcher keeps its class. A root variable that is
     * missing or does not fit is an error here only if early evaluation needs it.
     */
    public Loaded load(Request request) {
        return Limits.measured(new TreeBuilder(request, parsed)::build);
    }
}
