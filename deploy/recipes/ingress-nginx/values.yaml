# Values for the ingress-nginx chart.
controller:
  service:
    externalTrafficPolicy: Local
  # The stock hook fails the readiness probe at once, and kube-proxy then drops what the balancer still sends.
  # Sleep for longer than the balancer takes to notice.
  lifecycle:
    preStop:
      exec:
        command: [/bin/sh, -c, "sleep 30; /wait-shutdown"]
