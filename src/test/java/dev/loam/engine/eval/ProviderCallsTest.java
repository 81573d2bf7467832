package dev.loam.engine.eval;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.analysis.BlockGraphBuilder;
import dev.loam.engine.apply.Applier;
import dev.loam.engine.apply.ApplyListener;
import dev.loam.engine.apply.ApplyResult;
import dev.loam.engine.config.ConfigLoader;
import dev.loam.engine.config.ModuleTree;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.files.Folder;
import dev.loam.engine.plan.PlanOptions;
import dev.loam.engine.plan.PlanOptions.Mode;
import dev.loam.engine.plan.Planner;
import dev.loam.engine.process.Children;
import dev.loam.engine.process.Launcher;
import dev.loam.engine.state.LocalState;
import dev.loam.engine.state.Snapshot;
import dev.loam.testing.Providers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a provider is told of ephemeral resources and of {@code provider_meta}, and when. */
class ProviderCallsTest {
    private static final String LEASED = """
            ephemeral "fake_lease" "login" { name = "login" }
            provider "fake" {
              alias = "leased"
              name  = ephemeral.fake_lease.login.name
            }
            resource "fake_thing" "a" {
              provider = fake.leased
              name     = "a"
            }
            """;

    private final LeasingProvider fake = new LeasingProvider();
    private final List<String> planning = new ArrayList<>();

    @TempDir
    Path folder;

    @Test
    void eachPhaseOpensALeaseOfItsOwnAndClosesItAfterItsUsers() throws IOException {
        assertThat(run(LEASED, Mode.NORMAL, 0).diagnostics()).isEmpty();
        assertThat(planning).containsExactly("open login", "configure login", "plan a for -", "close login");
        assertThat(fake.log)
                .containsExactly("open login", "configure login", "plan a for -", "create a for -", "close login");
        assertThat(Files.readString(folder.resolve("terraform.tfstate"))).doesNotContain("\"name\": \"login\"");

        assertThat(run(LEASED, Mode.DESTROY, 0).diagnostics()).isEmpty();
        assertThat(fake.log).containsExactly("open login", "configure login", "delete a for -", "close login");
    }

    @Test
    void aLeaseIsRenewedWithItsLatestPrivateDataWhileACreateRuns() throws IOException {
        assertThat(run(LEASED, Mode.NORMAL, 3).diagnostics()).isEmpty();
        assertThat(fake.log)
                .filteredOn(line -> !line.matches("(configure|plan) .*"))
                .containsExactly(
                        "open login",
                        "renew login",
                        "renew login+",
                        "renew login++",
                        "create a for -",
                        "close login+++");
    }

    @Test
    void aFailedRenewalIsReportedAndTheLeaseIsStillClosed() throws IOException {
        fake.failing = "renew";
        ApplyResult result = run(LEASED, Mode.NORMAL, 1);
        assertThat(result.diagnostics()).singleElement().asString().contains("renew login");
        assertThat(result.state().objects()).hasSize(1);
        assertThat(fake.log).endsWith("close login");
    }

    @Test
    void leasesAreClosedLastFirstAfterAFailureToo() {
        fake.failing = "plan";
        String chained =
                LEASED.replace("{ name = \"login\" }", "{ name = \"${ephemeral.fake_lease.root.name}/login\" }")
                        + "ephemeral \"fake_lease\" \"root\" { name = \"root\" }\n";
        assertThatThrownBy(() -> run(chained, Mode.NORMAL, 0)).isInstanceOf(DiagnosticException.class);
        assertThat(fake.log)
                .containsExactly(
                        "open root",
                        "open root/login",
                        "configure root/login",
                        "plan a for -",
                        "close root/login",
                        "close root");
    }

    @Test
    void aFailedCloseIsReported() throws IOException {
        fake.failing = "close";
        assertThat(run(LEASED, Mode.NORMAL, 0).diagnostics())
                .singleElement()
                .asString()
                .contains("close login");
    }

    @Test
    void eachCallCarriesTheProviderMetaOfItsOwnModule() throws IOException {
        Path module = Files.createDirectory(folder.resolve("labelled")).resolve("main.tf");
        String meta = "terraform {\n provider_meta \"fake\" { name = \"labelled\" }\n}\n";
        Files.writeString(module, meta + """
                data "fake_thing" "d" { name = "d" }
                resource "fake_thing" "inner" { name = "inner" }
                """);
        String root =
                "module \"labelled\" { source = \"./labelled\" }\nresource \"fake_thing\" \"outer\" { name = \"outer\" }\n";
        run(root, Mode.NORMAL, 0);
        assertThat(planning)
                .containsExactlyInAnyOrder("look up d for labelled", "plan inner for labelled", "plan outer for -");
        assertThat(fake.log).contains("create inner for labelled", "create outer for -");

        run(root, Mode.DESTROY, 0);
        assertThat(planning).contains("read inner for labelled", "read outer for -", "plan - for labelled");
        assertThat(fake.log).containsExactlyInAnyOrder("delete inner for labelled", "delete outer for -");
    }

    /** Leaves the plan's calls in {@link #planning} and the apply's in the provider's log. */
    private ApplyResult run(String configuration, Mode mode, int renewals) throws IOException {
        Files.writeString(folder.resolve("main.tf"), configuration);
        fake.log.clear();
        Folder files = Folder.unconfined(folder);
        Cancellation cancellation = new Cancellation();
        ModuleTree tree = new ConfigLoader()
                .load(new ConfigLoader.Request(
                        files, "default", List.of(), List.of(), (_, source, _) -> source, cancellation))
                .tree();
        try (ProviderSupply supply = new ProviderSupply(_ -> fake);
                Children children = Launcher.direct().open(Providers.context(folder, Map.of()));
                LocalState state = LocalState.lock(folder.resolve("terraform.tfstate"), "apply")) {
            RunContext context = new RunContext(
                    BlockGraphBuilder.build(tree, supply::schema),
                    files,
                    "default",
                    Optional.empty(),
                    supply,
                    children,
                    1,
                    false,
                    Set.of(),
                    _ -> {},
                    cancellation);
            Snapshot stored = state.read(new Diagnostics());
            Planner.Result planned = Planner.plan(
                    context,
                    Map.of(),
                    stored,
                    new PlanOptions(mode, List.of(), List.of(), List.of(), false, false, Map.of(), Instant.now()));
            planning.clear();
            planning.addAll(fake.log);
            fake.log.clear();
            fake.renewals = renewals;
            return Applier.apply(context, planned, state.recorder(stored), new ApplyListener() {});
        }
    }
}
