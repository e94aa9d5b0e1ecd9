# Put this in the Gateway's namespace, and name it in the Gateway's spec.infrastructure.parametersRef.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata:
  name: evenkeel
spec:
  shutdown:
    # Stay Ready for longer than the balancer takes to notice, or kube-proxy drops what it still sends.
    # Needs Envoy Gateway 1.9 or newer.
    healthCheckFailureDelay: 30s
    minDrainDuration: 30s
    drainTimeout: 60s
  provider:
    type: Kubernetes
    kubernetes:
      envoyService:
        externalTrafficPolicy: Local
      envoyDeployment:
        patch:
          type: StrategicMerge
          value:
            spec:
              template:
                spec:
                  # Unless Evenkeel runs in steer mode, add here: schedulerName: evenkeel
                  containers:
                    - name: envoy
                      lifecycle:
                        # The stock hook is an HTTP call whose length Evenkeel cannot read, so it would make no move
                        # that needs a drain. This one waits out drainTimeout; keep the two equal.
                        preStop:
                          $patch: replace
                          sleep: {seconds: 60}
