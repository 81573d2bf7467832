package dev.loam.operator.run;

import dev.loam.engine.builtin.RemoteStates;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.StoredOutput;
import dev.loam.engine.value.Mark;
import dev.loam.kube.Documents;
import dev.loam.kube.state.Passphrases;
import dev.loam.kube.state.StateException;
import dev.loam.kube.state.StateKind;
import dev.loam.kube.state.StateSpec;
import dev.loam.operator.report.MarkedText;
import dev.loam.operator.report.Redactor;
import java.util.Optional;

/** The states that {@code terraform_remote_state} may read. What their own Stacks hide stays hidden in this one. */
record NeighbourStates(RunContext context, Passphrases passphrases) implements RemoteStates {
    @Override
    public Optional<Snapshot> kubernetes(Optional<String> namespace, String workspace, String suffix) {
        String own = context.stack.namespace();
        return context.services
                .states()
                .remoteStates(own, passphrases)
                .kubernetes(namespace, workspace, suffix)
                .map(snapshot -> hidden(snapshot, memory(workspace, suffix)));
    }

    private Snapshot hidden(Snapshot snapshot, Memory memory) {
        Redactor theirs = new Redactor();
        memory.secrets.forEach(theirs::hide);
        memory.secrets.forEach(context.secrets::add);
        snapshot.state().outputs().values().stream()
                .filter(StoredOutput::sensitive)
                .flatMap(output -> MarkedText.of(output.value().marked(Mark.SENSITIVE)).stream())
                .forEach(context.secrets::add);
        return RemoteStates.hidingOutputs(
                snapshot, (name, value) -> memory.hiddenOutputs.contains(name) || theirs.isHidden(value));
    }

    private Memory memory(String workspace, String suffix) {
        try {
            return context.services
                    .states()
                    .open(new StateSpec(
                            context.stack.namespace(),
                            workspace,
                            suffix,
                            StateKind.SECRET,
                            0,
                            passphrases,
                            Optional.empty()))
                    .documents()
                    .read(Memory.DOCUMENT)
                    .map(bytes -> Documents.read(bytes, Memory.class))
                    .orElseGet(Memory::new);
        } catch (StateException failure) {
            throw new DiagnosticException(failure.diagnostics());
        }
    }
}
