# For the release istio-ingress of the gateway chart. Set the namespace, and the label to the release's name.
apiVersion: evenkeel.dev/v1alpha1
kind: PlacementPolicy
metadata:
  name: istio-ingress
  namespace: istio-ingress
spec:
  selector:
    matchLabels:
      app: istio-ingress
  rebalance:
    mode: Propose
    # No pod should carry more than a quarter above its fair share.
    maxPeak: 1.25
    # The injector adds these. They hold sockets, and what a new proxy fetches again.
    disposableVolumes: [workload-socket, credential-socket, workload-certs, istio-data]
