"""A Go project's environment: its modules, and a build cache that the base has warmed."""

import re

from launchpad.gate.environments.layers import Installed, Layer, Layers, exports, texts
from launchpad.gate.environments.project import Project
from launchpad.gate.environments.sides import Sides
from launchpad.gate.suite.spec import GoSpec

VARIABLES = {
    "GOPATH": "/deps/go",
    "GOCACHE": "/deps/go-build",
    "GOTOOLCHAIN": "local",
    "GOFLAGS": "-modcacherw -buildvcs=false",
    "GOVCS": "*:off",
    "GOSUMDB": "off",  # go.sum has the hashes.
}
OFFLINE = VARIABLES | {"GOPROXY": "off"}
MADE_UP_PACKAGE = "example.com/launchpad-{}@v1.0.0"
FAILED_PACKAGE = re.compile(r"(\w[\w.~/-]*@v\d[\w.+-]*): (?:reading|Get) ", re.ASCII)

# Without `direct`, Go asks the proxy alone, and never a host that a module's name gives.
_DOWNLOAD = """proxy=$(go env GOPROXY)
export GOPROXY="${proxy%[,|]direct}"
[ "$GOPROXY" != direct ] || export GOPROXY=off
go mod download
rm -f go.sum go.work.sum"""


def install(sides: Sides, spec: GoSpec) -> Installed:
    def modules(project: Project) -> list[Layer]:
        if "vendor/modules.txt" in project:
            return []
        names = project.named("go.mod", "go.sum", "go.work", "go.work.sum")
        inputs = [texts({path: project.text(path) for path in names})]
        return [
            sides.layers.fetch("Fetching the Go modules", exports(VARIABLES) + _DOWNLOAD, inputs)
        ]

    warm = exports(OFFLINE) + "go test -run='^$' -exec=true ./... || true"
    tree = sides.as_committed(sides.base)
    cache = sides.layers.build("Compiling the base", warm, [*modules(sides.base), tree])
    return Installed([cache, *modules(sides.entry)], variables=OFFLINE)


def look_up(layers: Layers, package: str) -> None:
    wanted = texts({"go.mod": f"module example.com/own\nrequire {package.replace('@', ' ')}\n"})
    layers.fetch("Asking the proxy", exports(VARIABLES) + _DOWNLOAD, [wanted])
