package dev.loam.engine.run;

import dev.loam.engine.builtin.RemoteStates;
import dev.loam.engine.config.VariableInput;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.files.Folder;
import dev.loam.engine.process.ChildContext;
import dev.loam.engine.value.Value;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * @param identity stays the same from run to run of one Stack or folder, and differs between them
 * @param folder its working directory is the root module
 * @param environmentVariables these lose to the root's own tfvars files, as {@code TF_VAR_name} does
 * @param variables these win over those files
 * @param tokens registry tokens by host
 * @param pins what {@link Run#pins} gave last time; empty to upgrade
 * @param hidden is told of each configuration before a provider gets it, since an error may quote its marked parts
 */
public record RunInputs(
        String identity,
        Folder folder,
        ChildContext children,
        String workspace,
        List<VariableInput> environmentVariables,
        List<VariableInput> variables,
        Map<String, String> tokens,
        Map<String, String> pins,
        RemoteStates remoteStates,
        int parallelism,
        Consumer<Value> hidden,
        Cancellation cancellation) {}
