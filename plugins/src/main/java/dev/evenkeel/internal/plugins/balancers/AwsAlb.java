package dev.evenkeel.internal.plugins.balancers;

import dev.evenkeel.api.Balancing;
import dev.evenkeel.api.Exposure;
import dev.evenkeel.api.Fields;
import dev.evenkeel.api.Meta;
import dev.evenkeel.api.RelatedObject;
import dev.evenkeel.api.Selector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The ALBs of the Ingresses that send to a Service. After kubernetes-sigs/aws-load-balancer-controller, {@code
 * pkg/ingress/model_builder.go} and {@code model_build_target_group.go}.
 */
public final class AwsAlb extends BuiltInBalancer {
    private static final String TARGET_TYPE = AwsAlbIngress.PREFIX + "target-type";
    private static final AwsHealthCheck CHECK = new AwsHealthCheck(15, 2, 2);

    public AwsAlb() {
        super("aws-alb", 120);
    }

    @Override
    public boolean provisionsServices() {
        return false;
    }

    @Override
    public Optional<Balancing> recognise(Exposure service) {
        return Strictest.of(service, albs(service));
    }

    static List<Balancing.Builder> albs(Exposure service) {
        List<AwsAlbIngress> ingresses = AwsAlbIngress.allFor(service);
        if (ingresses.isEmpty() && !service.annotation(TARGET_TYPE).isEmpty() && Whereabouts.mayBeOn(service, "aws")) {
            RelatedObject unseen =
                    new RelatedObject(Meta.of(service.namespace(), ""), "Ingress", Fields.NONE, Fields.NONE);
            ingresses = List.of(new AwsAlbIngress(
                    unseen,
                    AwsController.ofNodes(service),
                    Fields.NONE,
                    List.of("an Ingress that was not read puts an ALB before the Service and adds no setting")));
        }
        return ingresses.stream().map(ingress -> describe(ingress, service)).toList();
    }

    private static Balancing.Builder describe(AwsAlbIngress alb, Exposure service) {
        Map<String, String> annotations = new HashMap<>(alb.ingress().annotations());
        annotations.putAll(service.annotations());
        Settings settings = new Settings(annotations, AwsAlbIngress.PREFIX);
        List<String> assumptions = new ArrayList<>(alb.assumptions());
        boolean pods = targetsPods(alb, service, settings, assumptions);
        AwsGroupAttributes group = AwsGroupAttributes.of(settings);
        boolean crossZone = group.crossZone(true);
        AwsHealthCheck check = CHECK.configuredBy(
                settings, "healthcheck-interval-seconds", "healthy-threshold-count", "unhealthy-threshold-count");

        Balancing.Builder balancing = crossZone
                ? Balancing.of("aws-alb", AwsZones.split(pods, true), "an AWS ALB")
                : AwsZones.balancing("aws-alb", "an AWS ALB", pods, false);
        assumptions.forEach(balancing::assumption);
        String crossZoneFix = "Set `" + AwsZones.CROSS_ZONE_ATTRIBUTE + "=true` in the annotation "
                + settings.key(AwsGroupAttributes.ANNOTATION) + ".";
        if (!crossZone) {
            balancing.remedy(AwsZones.split(pods, true), "Cross-zone balancing", crossZoneFix);
        }
        if (pods) {
            alb.controller().targetPods(service, check, "", balancing);
        } else {
            alb.controller()
                    .targetNodes(
                            Selector.of(settings.pairs("target-node-labels")),
                            settings.key("target-node-labels"),
                            check,
                            balancing);
            String ipFix = alb.params().get("targetType").present()
                    ? "Set `targetType: ip` in the IngressClassParams."
                    : "Annotate the Service `" + TARGET_TYPE + ": ip`.";
            balancing.remedy("per-pod", "An ALB with ip targets", crossZone ? ipFix : ipFix + " " + crossZoneFix);
            if (service.local() && !AwsHealthCheck.isHealthCheckNodePort(settings.text("healthcheck-port"), service)) {
                balancing.unwarned(
                        "The ALB checks each node through the pods that it holds, so it gets no warning of the last one's end.",
                        ipFix);
            }
        }
        Balancing sofar = balancing.build();
        balancing.timings(sofar.riseSeconds() + group.slowStartSeconds(), sofar.fallSeconds());
        group.assume(balancing);

        Fields subnets = alb.params().get("subnets");
        if (subnets.present()) {
            AwsZones.checkSubnets(service, subnets.get("ids").items().size(), "the IngressClassParams", balancing);
        } else {
            AwsZones.checkSubnets(service, settings, balancing);
        }
        settings.harmless(
                "subnets",
                "target-node-labels",
                "multi-cluster-target-group",
                "ssl-policy",
                "manage-backend-security-group-rules",
                "backend-protocol",
                "backend-protocol-version",
                "healthcheck-port",
                "healthcheck-protocol",
                "healthcheck-path",
                "healthcheck-timeout-seconds");
        // These end in a name of the user's choice, or concern an NLB whose one target is the ALB.
        settings.harmlessUnder("actions.", "conditions.", "transforms.", "frontend-nlb-");
        return settings.account(balancing);
    }

    private static boolean targetsPods(
            AwsAlbIngress alb, Exposure service, Settings settings, List<String> assumptions) {
        String annotated = settings.text("target-type");
        Fields ofClass = alb.params().get("targetType");
        String stated = ofClass.present() ? ofClass.text() : annotated;
        if (!stated.isEmpty()) {
            return stated.equals("ip") || (!stated.equals("instance") && settings.notUnderstood("target-type", false));
        }
        if (alb.controller() == AwsController.AUTO_MODE) {
            return true;
        }
        // The default is a flag of the controller. A Service without node ports allows only one value.
        AwsBindings bindings = new AwsBindings(service);
        Optional<String> chosen = bindings.targetType(AwsBindings::madeForAnIngress);
        if (chosen.isPresent()) {
            return chosen.get().equals("ip");
        }
        boolean pods = service.type().equals("ClusterIP")
                || (bindings.hasUnexplainedGate() && service.type().equals("NodePort"));
        assumptions.add("the controller's default target type is " + (pods ? "ip" : "instance"));
        return pods;
    }
}
