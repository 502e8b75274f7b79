#!/bin/bash
# Usage: cavity.sh DIRECTORY DIVISION
#
# Writes a case for OpenFOAM's icoFoam, the flow in a square box under a moving lid, and divides it
# between two ranks. DIVISION is even (two halves), lopsided (a fifth and the rest) or striped (the
# rows of cells in turn).
set -euo pipefail

SIDE_CELLS=200

# dictionary PATH CLASS writes standard input to that file of the case, under OpenFOAM's header.
dictionary() {
	mkdir -p "${1%/*}"
	{ echo "FoamFile { version 2.0; format ascii; class $2; object ${1##*/}; }" && cat; } >"$1"
}

mkdir "$1"
cd "$1"
dictionary system/controlDict dictionary <<-END
	application icoFoam; startFrom startTime; startTime 0; stopAt endTime; endTime 0.04; deltaT 0.002;
	writeControl timeStep; writeInterval 1000;
END
dictionary system/blockMeshDict dictionary <<-END
	vertices ((0 0 0) (1 0 0) (1 1 0) (0 1 0) (0 0 1) (1 0 1) (1 1 1) (0 1 1));
	blocks (hex (0 1 2 3 4 5 6 7) ($SIDE_CELLS $SIDE_CELLS 1) simpleGrading (1 1 1));
	boundary (lid { type wall; faces ((3 7 6 2)); }
		walls { type wall; faces ((0 4 7 3) (2 6 5 1) (1 5 4 0)); });
	defaultPatch { name faces; type empty; }
END
dictionary system/fvSchemes dictionary <<-END
	ddtSchemes { default Euler; } gradSchemes { default Gauss linear; }
	divSchemes { default Gauss linear; } laplacianSchemes { default Gauss linear orthogonal; }
	interpolationSchemes { default linear; } snGradSchemes { default orthogonal; }
END
dictionary system/fvSolution dictionary <<-END
	solvers {
		"p.*" { solver PCG; preconditioner diagonal; tolerance 1e-7; relTol 0; }
		U { solver smoothSolver; smoother GaussSeidel; tolerance 1e-6; relTol 0; }
	}
	PISO { nCorrectors 2; nNonOrthogonalCorrectors 0; pRefCell 0; pRefValue 0; }
END
dictionary system/decomposeParDict dictionary <<<'numberOfSubdomains 2; method manual; coeffs { dataFile "ranks"; }'
dictionary constant/transportProperties dictionary <<<'nu 0.01;'
dictionary 0/p volScalarField <<-END
	dimensions [0 2 -2 0 0 0 0]; internalField uniform 0;
	boundaryField { "lid|walls" { type zeroGradient; } faces { type empty; } }
END
dictionary 0/U volVectorField <<-END
	dimensions [0 1 -1 0 0 0 0]; internalField uniform (0 0 0);
	boundaryField { lid { type fixedValue; value uniform (1 0 0); } walls { type noSlip; } faces { type empty; } }
END
awk -v side=$SIDE_CELLS -v division="$2" 'BEGIN {
	print side * side, "("
	for (cell = 0; cell < side * side; cell++) {
		row = int(cell / side)
		print (division == "striped" ? row % 2 : row >= side / (division == "even" ? 2 : 5))
	}
	print ")"
}' | dictionary constant/ranks labelList
blockMesh
decomposePar
