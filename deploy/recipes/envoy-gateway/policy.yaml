# The proxies run in Envoy Gateway's namespace, whatever the Gateway's is. Set the Gateway's name and namespace.
apiVersion: evenkeel.dev/v1alpha1
kind: PlacementPolicy
metadata:
  name: envoy-gateway
  namespace: envoy-gateway-system
spec:
  selector:
    matchLabels:
      gateway.envoyproxy.io/owning-gateway-name: eg
      gateway.envoyproxy.io/owning-gateway-namespace: default
  rebalance:
    mode: Propose
    # No pod should carry more than a quarter above its fair share.
    maxPeak: 1.25
