package dev.loam.engine.apply;

import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.analysis.LocalExec;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.eval.RunContext;
import dev.loam.engine.hcl.Scope;
import dev.loam.engine.process.Children;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs {@code local-exec} provisioners. */
record Provisioners(RunContext context, ApplyListener listener, Diagnostics warnings) {
    private static final List<String> SHELL = List.of("/bin/sh", "-c");

    void run(List<LocalExec> provisioners, ResourceInstance address, Scope scope) {
        for (LocalExec provisioner : provisioners) {
            Value arguments = provisioner.body().evaluate(scope);
            Optional<Diagnostic> failure = execute((Mapping) Marks.strip(arguments), arguments.isHidden(), address)
                    .map(problem -> Diagnostic.error(
                                    provisioner.declaration().range(), "local-exec provisioner error", problem)
                            .about(address));
            if (failure.isPresent() && !provisioner.declaration().continueOnFailure()) {
                throw failure.get().exception();
            }
            failure.map(Diagnostic::asWarning).ifPresent(warnings::add);
        }
    }

    /** Says what went wrong, if anything did. */
    private Optional<String> execute(Mapping arguments, boolean hidden, ResourceInstance address) {
        String command = text(arguments.get("command")).orElse("");
        if (command.isEmpty()) {
            return Optional.of("The command must be a string that is not empty.");
        }
        List<String> line = new ArrayList<>(
                arguments.get("interpreter") instanceof Sequence given
                                && !given.elements().isEmpty()
                        ? given.elements().stream()
                                .flatMap(part -> text(part).stream())
                                .toList()
                        : SHELL);
        line.add(command);
        Map<String, String> environment = new HashMap<>();
        if (arguments.get("environment") instanceof Mapping given) {
            given.entries().forEach((name, value) -> text(value).ifPresent(text -> environment.put(name, text)));
        }
        String shown = hidden ? "The command, whose arguments are sensitive," : "The command '" + command + "'";
        try {
            Children.Exit exit = context.children()
                    .run(
                            line,
                            text(arguments.get("working_dir")).filter(directory -> !directory.isEmpty()),
                            environment,
                            hidden ? _ -> {} : printed -> listener.printed(address, printed),
                            context.cancellation());
            return exit.code() == 0
                    ? Optional.empty()
                    : Optional.of("%s ended with exit status %d.%s"
                            .formatted(
                                    shown,
                                    exit.code(),
                                    hidden || exit.output().isBlank()
                                            ? ""
                                            : " Output: " + exit.output().strip()));
        } catch (IOException failure) {
            return Optional.of(
                    "%s could not be started%s".formatted(shown, hidden ? "." : ": " + failure.getMessage()));
        }
    }

    private static Optional<String> text(Value value) {
        return value instanceof StringValue(String text) ? Optional.of(text) : Optional.empty();
    }
}
