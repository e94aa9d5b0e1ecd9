# After https://github.com/kubernetes/kubernetes/issues/122437
# Run: evenkeel plan topology-hints-off.yaml
# Right: no moves; say that hints are off at 11 endpoints; advise 10 or 12
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: a1, labels: {kubernetes.io/hostname: a1, topology.kubernetes.io/zone: zone-a}}, spec: {}, status: {allocatable: {cpu: '8', memory: 32Gi, pods: '110'}, conditions: [{type: Ready, status: 'True'}]}}
- {apiVersion: v1, kind: Node, metadata: {name: b1, labels: {kubernetes.io/hostname: b1, topology.kubernetes.io/zone: zone-b}}, spec: {}, status: {allocatable: {cpu: '8', memory: 32Gi, pods: '110'}, conditions: [{type: Ready, status: 'True'}]}}
- {apiVersion: v1, kind: Node, metadata: {name: c1, labels: {kubernetes.io/hostname: c1, topology.kubernetes.io/zone: zone-c}}, spec: {}, status: {allocatable: {cpu: '8', memory: 32Gi, pods: '110'}, conditions: [{type: Ready, status: 'True'}]}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: gw}, spec: {replicas: 11, selector: {matchLabels: &id001 {app: gw}}, template: {metadata: {labels: *id001}, spec: {terminationGracePeriodSeconds: 180, containers: &id002 [{name: main, image: example.invalid/gw, ports: [{containerPort: 8080}], lifecycle: {preStop: {sleep: {seconds: 150}}}}]}}}}
- {apiVersion: v1, kind: Pod, metadata: {name: gw-0, labels: *id001}, spec: {terminationGracePeriodSeconds: 180, containers: *id002, nodeName: a1}}
- {apiVersion: v1, kind: Pod, metadata: {name: gw-1, labels: *id001}, spec: {terminationGracePeriodSeconds: 180, containers: *id002, nodeName: a1}}
- {apiVersion: v1, kind: Pod, metadata: {name: gw-2, labels: *id001}, spec: {terminationGracePeriodSeconds: 180, containers: *id002, nodeName: a1}}
- {apiVersion: v1, kind: Pod, metadata: {name: gw-3, labels: *id001}, spec: {terminationGracePeriodSeconds: 180, containers: *id002, nodeName: a1}}
- {apiVersion: v1, kind: Pod, metadata: {name: gw-4, labels: *id001}, spec: {terminationGracePeriodSeconds: 180, containers: *id002, nodeName: b1}}
- {apiVersion: v1, kind: Pod, metadata: {name: gw-5, labels: *id001}, spec: {terminationGracePeriodSeconds: 180, containers: *id002, nodeName: b1}}
- {apiVersion: v1, kind: Pod, metadata: {name: gw-6, labels: *id001}, spec: {terminationGracePeriodSeconds: 180, containers: *id002, nodeName: b1}}
- {apiVersion: v1, kind: Pod, metadata: {name: gw-7, labels: *id001}, spec: {terminationGracePeriodSeconds: 180, containers: *id002, nodeName: b1}}
- {apiVersion: v1, kind: Pod, metadata: {name: gw-8, labels: *id001}, spec: {terminationGracePeriodSeconds: 180, containers: *id002, nodeName: c1}}
- {apiVersion: v1, kind: Pod, metadata: {name: gw-9, labels: *id001}, spec: {terminationGracePeriodSeconds: 180, containers: *id002, nodeName: c1}}
- {apiVersion: v1, kind: Pod, metadata: {name: gw-10, labels: *id001}, spec: {terminationGracePeriodSeconds: 180, containers: *id002, nodeName: c1}}
- {apiVersion: v1, kind: Service, metadata: {name: gw, annotations: {service.kubernetes.io/topology-mode: Auto}}, spec: {type: ClusterIP, selector: {app: gw}, ports: [{port: 80, targetPort: 8080}]}}
