package dev.loam.operator;

import dev.loam.api.ObjectNames;
import dev.loam.api.Stack;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.plugin.Plugins;
import dev.loam.engine.process.Launcher;
import dev.loam.engine.run.Engine;
import dev.loam.kube.StackStates;
import dev.loam.kube.source.StackFolder;
import dev.loam.kube.source.StackSources;
import dev.loam.kube.state.StateOwner;
import dev.loam.kube.state.StateStores;
import dev.loam.operator.policy.Digest;
import dev.loam.operator.report.Metrics;
import dev.loam.operator.report.Repeater;
import dev.loam.operator.run.Runner;
import dev.loam.operator.run.Services;
import dev.loam.operator.schedule.MemoryBudget;
import dev.loam.operator.schedule.Signatures;
import dev.loam.operator.schedule.Turns;
import dev.loam.operator.schedule.Watched;
import dev.loam.operator.schedule.Watches;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.ConfigurationServiceOverrider;
import io.javaoperatorsdk.operator.api.config.ControllerConfigurationOverrider;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the operator's parts together, and starts and stops them. */
final class LoamOperator {
    private static final Logger LOG = LoggerFactory.getLogger(LoamOperator.class);
    private static final Duration SLOW_RUN = Duration.ofSeconds(3);
    private static final Duration LONG_STANDSTILL = Duration.ofSeconds(5);

    private final OperatorSettings settings;
    private final KubernetesClient client;
    private final Path data;
    private final String namespace;
    private final String identity = Objects.requireNonNullElse(System.getenv("HOSTNAME"), "loam") + "_"
            + UUID.randomUUID().toString().substring(0, 8);
    private final Engine engine;
    private final Watches watches;
    private final Turns turns;
    private final Operator operator;
    private final Optional<Leadership> leadership;
    private final Runnable exit;
    private final Repeater heapKeeper = new Repeater(HeapKeeper.PERIOD, HeapKeeper.ofThisProcess());
    private volatile boolean running;

    /** @param exit begins the end of the process, and returns at once */
    LoamOperator(OperatorSettings settings, KubernetesClient client, MeterRegistry meters, Runnable exit) {
        this.settings = settings;
        this.client = client;
        this.exit = exit;
        data = settings.dataDirectory().toAbsolutePath();
        namespace = settings.namespace().orElseGet(() -> Objects.requireNonNullElse(client.getNamespace(), "default"));
        Launcher launcher = Launcher.direct();
        Optional<String> sandboxProblem = Optional.empty();
        try {
            launcher = settings.sandbox() ? Launcher.sandboxed(data) : launcher;
        } catch (DiagnosticException unavailable) {
            sandboxProblem = Optional.ofNullable(unavailable.getMessage());
            LOG.error("No Stack will run. {}", unavailable.getMessage());
        }
        engine = new Engine(
                new Engine.Settings(
                        data.resolve("cache"),
                        settings.limits(),
                        settings.providerMirror(),
                        launcher,
                        true,
                        new AllowedProviders(settings.allowedProviders()),
                        settings.localExec()),
                Plugins.Settings.shared()
                        .withGuard(
                                settings.alwaysMutualTls()
                                        ? Plugins.Guard.MUTUAL_TLS
                                        : Plugins.Guard.SANDBOX_OR_MUTUAL_TLS));
        watches = new Watches(client, settings.watchedNamespaces());
        turns = new Turns(settings.workers(), SLOW_RUN);
        Metrics metrics = new Metrics(meters);
        engine.plugins().listen(metrics::called);
        metrics.gauge("loam.runs.active", "Runs under way", turns::running);
        metrics.gauge("loam.runs.waiting", "Runs that wait for their turn", turns::waiting);
        StateStores states = new StateStores(
                client,
                new StateStores.Settings(namespace, identity, StateStores.Settings.LOCK_DURATION),
                this::stillUses);
        Services services = new Services(
                client,
                engine,
                new StackSources(client, engine.installer()),
                states,
                metrics,
                new MemoryBudget(MemoryBudget.available(), LONG_STANDSTILL),
                (inNamespace, name) -> watches.version(new Watched(Watched.SECRET, inNamespace, name)),
                data,
                settings.parallelism());
        operator = new Operator(this::configureProcess);
        operator.register(
                new StackReconciler(services, new Runner(services, sandboxProblem, turns::isClosed), watches, turns),
                this::configureController);
        leadership = settings.leaderElection()
                ? Optional.of(new Leadership(client, namespace, leaseName(), identity, operator::start, exit))
                : Optional.empty();
    }

    /** Returns at once, so that probes and SIGTERM are answered while the API server is away. */
    void start() {
        Thread.ofVirtual()
                .uncaughtExceptionHandler((_, failure) -> {
                    LOG.error("The operator cannot start.", failure);
                    exit.run();
                })
                .start(this::begin);
    }

    private void begin() {
        List<String> folders = StackFolder.uids(data);
        if (FirstContact.make(this::connect, turns::isClosed)) {
            folders.stream().filter(uid -> !watches.hadStackAtStart(uid)).forEach(this::deleteFolder);
            leadership.ifPresentOrElse(Leadership::start, operator::start);
            running = true;
        } else if (!turns.isClosed()) {
            exit.run();
        }
    }

    /** The SDK's own watch and the election retry for ever, so what would be refused must show here. */
    private void connect() {
        watches.start();
        leadership.ifPresent(Leadership::checkAccess);
        settings.labelSelector()
                .ifPresent(selector -> client.resources(Stack.class)
                        .inNamespace(
                                settings.watchedNamespaces().stream().findAny().orElse(namespace))
                        .withLabelSelector(selector)
                        .list(new ListOptionsBuilder().withLimit(1L).build()));
    }

    /** Returns when every run has saved its results and let go of its lock. */
    void stop() {
        running = false;
        turns.close("The operator is stopping.");
        operator.stop();
        leadership.ifPresent(Leadership::resign);
        watches.close();
        engine.close();
        heapKeeper.close();
    }

    boolean isLive() {
        return !running || watches.areAlive();
    }

    boolean isReady() {
        return running;
    }

    /** What one Stack left behind must not keep the operator from starting. */
    private void deleteFolder(String uid) {
        try {
            new StackFolder(data, uid).delete();
        } catch (DiagnosticException failure) {
            LOG.warn("{}", failure.getMessage());
        }
    }

    private void configureProcess(ConfigurationServiceOverrider process) {
        process.withKubernetesClient(client)
                .withCloseClientOnStop(false)
                .withStopOnInformerErrorDuringStartup(false)
                .checkingCRDAndValidateLocalModel(false)
                .withUseSSAToPatchPrimaryResource(false)
                .withExecutorService(Executors.newVirtualThreadPerTaskExecutor());
    }

    /** Each shard has a leader of its own. */
    private String leaseName() {
        boolean whole = settings.labelSelector().isEmpty()
                && settings.watchedNamespaces().isEmpty();
        String shard = new Digest("shard")
                .add(settings.labelSelector().orElse(""))
                .add(new TreeSet<>(settings.watchedNamespaces()))
                .finish();
        return whole ? "loam-leader" : "loam-leader-" + shard;
    }

    private void configureController(ControllerConfigurationOverrider<Stack> controller) {
        controller
                .withName("stack")
                .withFinalizer(Stack.FINALIZER)
                .withGenerationAware(false)
                .withOnUpdateFilter((now, before) -> !Signatures.ownPart(now).equals(Signatures.ownPart(before))
                        || !now.getFinalizers().equals(before.getFinalizers()))
                .withRetry(GenericRetry.every10second10TimesRetry()
                        .setMaxAttempts(-1)
                        .setInitialInterval(1_000)
                        .setMaxInterval(30_000)
                        .setIntervalMultiplier(2));
        settings.labelSelector().ifPresent(controller::withLabelSelector);
        if (!settings.watchedNamespaces().isEmpty()) {
            controller.settingNamespaces(settings.watchedNamespaces());
        }
    }

    private boolean stillUses(String inNamespace, StateOwner owner, String objectName) {
        Stack other = client.resources(Stack.class)
                .inNamespace(inNamespace)
                .withName(ObjectNames.checked(owner.name()))
                .get();
        return other != null && StackStates.objectName(other).equals(objectName);
    }
}
